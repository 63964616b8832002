package io.zonestack.cli;

import picocli.CommandLine.Command;

/** {@code zonestack version}: the same as {@code --version}, for those who are used to kubectl. */
@Command(name = "version", description = "Prints the version.", footer = "  zonestack version")
final class VersionCommand extends Subcommand implements Runnable {
  @Override
  public void run() {
    spec.root().commandLine().printVersionHelp(out());
  }
}
