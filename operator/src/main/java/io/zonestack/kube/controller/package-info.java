/**
 * What controllers run on: leader election, work queues, the Java Operator SDK and shared caches.
 */
@NullMarked
package io.zonestack.kube.controller;

import org.jspecify.annotations.NullMarked;
