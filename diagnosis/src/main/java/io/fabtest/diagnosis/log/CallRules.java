package io.fabtest.diagnosis.log;

import static io.fabtest.diagnosis.FindingId.*;
import static io.fabtest.diagnosis.Severity.ERROR;
import static io.fabtest.diagnosis.Severity.NOTE;

import io.fabtest.diagnosis.decode.Decoded;
import io.fabtest.diagnosis.decode.Decoder;
import io.fabtest.diagnosis.decode.Errno;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls that failed, named by their function or in a program's own words. */
final class CallRules {
  private static final List<String> CALLS =
      List.of(
          "reg_mr",
          "reg_dmabuf_mr",
          "fi_mr_reg",
          "create_cq",
          "fi_cq_open",
          "create_qp",
          "create_srq",
          "modify_qp",
          "rdma_resolve_addr",
          "rdma_resolve_route",
          "rdma_bind_addr");
  private static final Pattern DIGITS = Pattern.compile("(\\d{1,4})\\b");

  private CallRules() {}

  static void addTo(Rule.Book book) {
    CALLS.forEach(call -> book.read(hit -> named(hit, call), call));
    book.read(
        hit -> failed(hit, "reg_mr", hit.errno()),
        "couldn't allocate mr",
        "couldn't register mr",
        "unable to register mr",
        "failed to register mr",
        "unable to register memory",
        "couldn't register memory",
        "failed to register memory",
        "failed to register address",
        "memory registration failed");
    book.read(
        hit -> failed(hit, "fi_enable", hit.errno()),
        "ep enable failed",
        "couldn't enable endpoint");
    book.read(
        hit -> failed(hit, "create_cq", hit.errno()),
        "couldn't create cq",
        "couldn't create a receiver cq",
        "failed to create cq",
        "unable to create cq",
        "unable to create verbs cq",
        "unable to open msg cq",
        "couldn't open cq");
    book.read(
        hit -> failed(hit, "create_qp", hit.errno()),
        "couldn't create qp",
        "unable to create qp",
        "failed to create qp",
        "couldn't create rdma qp",
        "couldn't create rdma new qp",
        "couldn't create rdma old qp");
    book.read(hit -> failed(hit, "modify_qp", hit.errno()), "failed to modify qp");
    book.read(CallRules::getinfo, "getinfo", "ofi addrinfo");
    book.phrase(GETINFO_NO_MATCH, ERROR, "no eligible providers were found");
    book.read(CallRules::fabtests, ", ret=-");
  }

  /** A function's name alone may be part of a prefix, a trace or a stack. */
  private static @Nullable Clue named(Hit hit, String call) {
    if (hit.text().indexOf("<warn>", hit.end()) >= 0 || hit.chatter()) {
      return null;
    }
    int errno = hit.errno();
    if (errno == 0 && !hit.has("fail", "error", "unable", "couldn't")) {
      return null;
    }
    // fi_getinfo tries every address on every device, and warns about those that do not fit.
    Clue clue = failed(hit, call, errno);
    return hit.has("_rai", "getifaddrs", "get_sib") ? clue.as(NOTE) : clue;
  }

  /** The core also logs each provider that it passes over. */
  private static @Nullable Clue getinfo(Hit hit) {
    boolean passedOver = hit.has("libfabric:", ": provider ") || hit.chatter();
    return !passedOver && hit.errno() == Errno.ENODATA.number()
        ? Clue.of(Decoder.call("fi_getinfo", Errno.ENODATA.number()))
        : null;
  }

  /** "fi_enable(): common/shared.c:1234, ret=-22 (Invalid argument)". */
  private static @Nullable Clue fabtests(Hit hit) {
    int nameEnd = hit.text().lastIndexOf("():", hit.start());
    int errno = Hit.number(hit.next(DIGITS));
    if (nameEnd < 0 || errno == 0) {
      return null;
    }
    String call = hit.text().substring(hit.text().lastIndexOf(' ', nameEnd) + 1, nameEnd);
    if (errno == Errno.EPERM.number() && hit.signs().contains(Sign.SHM)) {
      return Clue.of(Decoder.cq("shm", errno, 0, null));
    }
    boolean socket = call.equals("connect") || call.contains("sock") || call.contains("oob");
    return socket && errno == Errno.ECONNREFUSED.number()
        ? Clue.of(OOB_REFUSED)
        : failed(hit, call, errno);
  }

  private static Clue failed(Hit hit, String call, int errno) {
    Decoded decoded = Decoder.call(call, errno);
    if (decoded.id() == QP_RTR_FAILED && hit.has("to init", "next state init")) {
      return new Clue(
          CALL_FAILED,
          ERROR,
          "The QP could not enter INIT: check the port number and P_Key. " + decoded.means());
    }
    if (decoded.id() != MR_FAILED) {
      return Clue.of(decoded);
    }
    // NCCL always runs beside a GPU, but registers host memory too.
    if (hit.has("nccl ")
        ? errno == Errno.EFAULT.number() || errno == Errno.EINVAL.number()
        : hit.signs().contains(Sign.GPU)) {
      return new Clue(
          MR_GPU,
          ERROR,
          (decoded.means() + " The log shows a GPU in use, so the buffer is likely on it.")
              .strip());
    }
    return errno == 0
        ? new Clue(
            MR_MEMLOCK,
            ERROR,
            "The log gives no error number; a lack of lockable memory is the usual one.")
        : Clue.of(decoded);
  }
}
