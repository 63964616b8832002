package io.zonestack.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What all commands share. One that throws {@code BadInputException} exits with its message. */
@Command(footerHeading = "%nExamples:%n")
abstract class Subcommand {
  /** Exit code: failed, unhealthy or different. */
  static final int FAILED = 1;

  /** Exit code: bad input, or could not tell. */
  static final int BAD_INPUT = 2;

  static final int TIMED_OUT = 3;

  @Spec CommandSpec spec;

  PrintWriter out() {
    return spec.commandLine().getOut();
  }
}
