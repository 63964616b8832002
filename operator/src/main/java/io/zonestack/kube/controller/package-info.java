/** What controllers run on: work queues, leader election and the state that they share. */
@NullMarked
package io.zonestack.kube.controller;

import org.jspecify.annotations.NullMarked;
