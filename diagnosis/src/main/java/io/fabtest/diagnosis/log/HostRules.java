package io.fabtest.diagnosis.log;

import static io.fabtest.diagnosis.FindingId.*;
import static io.fabtest.diagnosis.Severity.ERROR;
import static io.fabtest.diagnosis.Severity.NOTE;
import static io.fabtest.diagnosis.Severity.WARNING;

import io.fabtest.diagnosis.decode.Errno;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What logs say of the host: its devices, drivers, ports, GIDs and limits. */
final class HostRules {
  private static final Pattern NOT_FOUND = Pattern.compile("\\S+ (?:not|wasn't) found");
  private static final Pattern NOT_ACTIVE = Pattern.compile("\\d+ state is (?!active)");
  private static final Pattern END_OF_GID = Pattern.compile("(?![\\p{XDigit}:])");
  private static final Pattern EPERM = Pattern.compile("1\\b");

  private HostRules() {}

  static void addTo(Rule.Book book) {
    book.phrase(
        DEVICE_NONE,
        ERROR,
        "no ib devices found",
        "did not detect devices",
        "failed to get ib devices list",
        "unable to get rdma device list",
        "unable to find the infiniband/roce device");
    // libfabric says this while it looks for providers, whichever one is then used.
    book.read(
        hit -> Clue.of(DEVICE_NONE).as(hit.has("libfabric:") ? NOTE : ERROR),
        "no rdma devices found");
    book.phrase(DEVICE_NONE, WARNING, "net/ib : no device found", "net/ib: no device found");
    book.read(hit -> hit.next(NOT_FOUND) == null ? null : Clue.of(DEVICE_NOT_FOUND), "ib device ");
    book.phrase(
        DEVICE_ACCESS, ERROR, "rdma_create_event_channel failed", "unable to open rdma device");

    book.phrase(DRIVER_UNUSED, NOTE, "couldn't load driver");
    book.phrase(
        DRIVER_MISSING,
        WARNING,
        "couldn't open config directory",
        "no userspace device-specific driver",
        "does not support the kernel abi");
    book.read(
        hit ->
            hit.has("cannot open shared object") && !hit.chatter()
                ? Clue.of(LIBRARY_MISSING)
                : null,
        "libfabric.so");

    book.read(hit -> hit.next(NOT_ACTIVE) == null ? null : Clue.of(PORT_DOWN), "port number ");
    book.read(hit -> hit.has("async") ? Clue.of(PORT_DOWN) : null, " port error", "event_port_err");
    // Listings show every port, in use or not.
    book.phrase(PORT_DOWN, NOTE, "state: port_down", "state: down", "no active ports");

    book.read(
        hit -> hit.signs().contains(Sign.ETHERNET) ? Clue.of(GID_ZERO) : null,
        "gid: 00" + ":00".repeat(15));
    book.read(HostRules::zeroGid, "gid ::", "gids::");

    book.phrase(MR_MEMLOCK, NOTE, "rlimit_memlock is");
    book.phrase(
        MR_MEMLOCK, ERROR, "please set max locked memory", "to allocate some locked memory");
    book.read(
        HostRules::crossMemoryAttach,
        "process_vm_readv",
        "process_vm_writev",
        "cma error",
        "cma read",
        "cma write");
    book.read(
        hit -> hit.has("read -1") && hit.next(EPERM) != null ? Clue.of(SHM_CMA_DENIED) : null,
        ", errno = ");
    book.phrase(
        FORK_UNSAFE,
        ERROR,
        "fork() system call",
        "fork()\" system call",
        "fork()-safety requested");
  }

  /** The verbs examples print a zero GID on InfiniBand too, but there the LID is not 0. */
  private static @Nullable Clue zeroGid(Hit hit) {
    boolean roce = hit.has("lid 0x0000", "nccl warn");
    return roce && hit.next(END_OF_GID) != null ? Clue.of(GID_ZERO) : null;
  }

  private static @Nullable Clue crossMemoryAttach(Hit hit) {
    boolean denied = hit.errno() == Errno.EPERM.number() || hit.text().endsWith("cma error 1");
    return denied ? Clue.of(SHM_CMA_DENIED) : null;
  }
}
