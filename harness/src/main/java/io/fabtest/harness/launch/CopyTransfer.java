package io.fabtest.harness.launch;

import io.fabtest.diagnosis.Versions;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Failure.Kind;
import io.fabtest.harness.launch.CopyAttempt.Word;
import io.fabtest.harness.payload.JavaRuntime;
import io.fabtest.harness.payload.Payload;
import io.fabtest.harness.protocol.Frame;
import io.fabtest.harness.util.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Copies fabtest to one host, on a thread of its own. It has no deadline: whoever waits for it
 * watches {@link #progress} and cancels it.
 */
final class CopyTransfer {
  private static final int MAX_BROKEN_ATTEMPTS = 2;
  private static final int MAX_FOLDERS = 4;

  private final Copier copier;
  private final WorkerSpec spec;
  private final List<String> shell;
  private final Frame.CopySought host;
  private final boolean withJava;
  private final List<String> rejectedFolders = new CopyOnWriteArrayList<>();
  private final AtomicLong progress = new AtomicLong();
  private final CompletableFuture<Optional<Failure>> result = new CompletableFuture<>();
  private @Nullable CopyAttempt attempt;
  private boolean cancelled;

  CopyTransfer(Copier copier, WorkerSpec spec, List<String> shell, Frame.CopySought host) {
    this.copier = copier;
    this.spec = spec;
    this.shell = shell;
    this.host = host;
    // The classes on a class path may need a newer Java than the host's.
    this.withJava = !host.hasJava() || copier.files().home() == null;
  }

  void start() {
    try {
      DaemonThreads.start("copy to " + spec.name(), this::run);
    } catch (OutOfMemoryError noThread) {
      result.completeExceptionally(limitReached(noThread));
    }
  }

  /** Empty if the host now has a copy. It fails with a {@link LocalLimitException}. */
  CompletableFuture<Optional<Failure>> result() {
    return result;
  }

  /** Rises about once a second while the copy gets on. */
  long progress() {
    return progress.get();
  }

  synchronized CompletableFuture<Void> cancel() {
    cancelled = true;
    return attempt == null ? CompletableFuture.completedFuture(null) : attempt.cancel();
  }

  private void run() {
    try {
      result.complete(copy());
    } catch (IOException e) {
      result.complete(failed(String.valueOf(e.getMessage())));
    } catch (OutOfMemoryError noThread) {
      result.completeExceptionally(limitReached(noThread));
    } catch (RuntimeException e) {
      result.completeExceptionally(e);
    }
  }

  private Optional<Failure> copy() throws IOException {
    if (withJava && !host.cpu().isEmpty() && !host.cpu().equals(JavaRuntime.cpu())) {
      return otherPlatform(
          "its CPU type is %s, and the Java that fabtest can send is for %s"
              .formatted(host.cpu(), JavaRuntime.cpu()));
    }
    Payload payload = copier.payload(withJava, spec.name(), progress::incrementAndGet);
    Payload.Java java = payload.java();
    if (java != null
        && !host.glibc().isEmpty()
        && Versions.isBefore(host.glibc(), java.oldestGlibc())) {
      return otherPlatform(
          "it has glibc %s, and the Java %s that fabtest can send needs %s or later"
              .formatted(host.glibc(), java.version(), java.oldestGlibc()));
    }
    return send(payload);
  }

  private Optional<Failure> send(Payload payload) throws IOException {
    CopyAttempt.Message end;
    int broken = 0;
    do {
      end = newAttempt(payload).run(script(payload));
    } while (end.word() == Word.BROKEN
        ? ++broken < MAX_BROKEN_ATTEMPTS
        : end.word() == Word.FULL && rejectedFolders.size() < MAX_FOLDERS);
    return switch (end.word()) {
      case DONE -> Optional.empty();
      case CANNOT_RUN ->
          otherPlatform("the Java that fabtest sent does not start there: " + end.text());
      case FULL, NO_FOLDER ->
          failed("no folder can take the copy. " + String.join("; ", rejectedFolders));
      case BROKEN -> failed("also at the second attempt, " + end.text());
      default -> failed(end.text());
    };
  }

  private synchronized CopyAttempt newAttempt(Payload payload) throws IOException {
    if (cancelled) {
      throw new IOException("the copy was cancelled");
    }
    attempt =
        new CopyAttempt(
            shell,
            new CopyAttempt.Listener() {
              @Override
              public InputStream onSend() throws IOException {
                copier.announce(payload, host.hasGzip());
                return payload.open(host.hasGzip());
              }

              @Override
              public void onProgress() {
                progress.incrementAndGet();
              }

              @Override
              public void onRejected(String folderAndReason) {
                rejectedFolders.add(folderAndReason);
              }
            });
    return attempt;
  }

  /** The worker's variables apply, since they may choose the folder and the Java. */
  private String script(Payload payload) {
    StringBuilder script = new StringBuilder();
    spec.env().forEach((name, value) -> script.append(ShellScripts.export(name, value) + "\n"));
    return script
        + ShellScripts.set("suffix", withJava ? "-java" : "")
        + ShellScripts.set("token", UUID.randomUUID())
        + ShellScripts.set("kilobytes", payload.unpackedBytes() / 1024)
        + ShellScripts.set("tar_flags", host.hasGzip() ? "-xozf" : "-xof")
        + ShellScripts.set("folders_to_skip", rejectedFolders.size())
        + ShellScripts.set("verify", host.found())
        + WorkerCommand.copies(copier.files())
        + ShellScripts.resource("receive.sh");
  }

  private Optional<Failure> failed(String reason) {
    return Optional.of(Failure.of(Kind.COPY_FAILED, masked(reason)));
  }

  private Optional<Failure> otherPlatform(String reason) {
    return Optional.of(Failure.of(Kind.PLATFORM_DIFFERS, masked(reason)));
  }

  private String masked(String text) {
    return new FrameMasker(spec, Map.of()).mask(text);
  }

  private static LocalLimitException limitReached(OutOfMemoryError error) {
    return LocalProcesses.limitReached(String.valueOf(error.getMessage()));
  }
}
