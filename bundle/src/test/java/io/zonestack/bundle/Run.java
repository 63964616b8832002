package io.zonestack.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A program that has finished. */
public record Run(int exit, String out, String err) {
  /** Runs a program to its end, with {@code input} on its standard input. */
  public static Run of(ProcessBuilder program, String input) {
    return of(program, input, Duration.ofMinutes(6));
  }

  /** The same, for a program that may take as long as {@code limit}. */
  public static Run of(ProcessBuilder program, String input, Duration limit) {
    try {
      Path in = Files.writeString(Files.createTempFile("run", ".in"), input);
      Path out = Files.createTempFile("run", ".out");
      Path err = Files.createTempFile("run", ".err");
      program.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
      Process process = program.start();
      try {
        assertThat(process.waitFor(limit.toSeconds(), TimeUnit.SECONDS))
            .as("%s ends", program.command())
            .isTrue();
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroyForcibly();
        Files.delete(in);
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** The standard output of a program that must have succeeded. */
  public String output() {
    assertThat(exit).as("exit code, after:%n%s%s", out, err).isZero();
    return out;
  }
}
