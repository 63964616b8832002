package io.zonestack.cli;

import io.zonestack.cli.inspect.Report;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The {@code -o} option of the commands that print a {@link Report}. */
final class ReportOptions {
  /** How a report is shown. */
  enum ReportFormat {
    TEXT,
    JSON
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "text|json",
      description = "Both show the same facts. Default: text.")
  private ReportFormat format = ReportFormat.TEXT;

  /** Prints the report and returns the exit code that it stands for. */
  int print(Report report, PrintWriter out) {
    out.print(format == ReportFormat.JSON ? report.json() : report.text());
    if (!report.isFine()) {
      return CliException.FAILED;
    }
    return report.errors().isEmpty() ? 0 : CliException.BAD_INPUT;
  }
}
