package io.fabtest.diagnosis.log;

import static io.fabtest.diagnosis.FindingId.*;
import static io.fabtest.diagnosis.Severity.ERROR;

import io.fabtest.diagnosis.decode.WcStatus;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Work completions and asynchronous events, as perftest, NCCL, UCX and rdma-core print them. */
final class CompletionRules {
  private static final Pattern STATUS =
      Pattern.compile("(?: number)?[-:= ]{0,5}+(?:[a-z_ ]{3,40}+\\()?" + Hit.NUMBER);
  private static final Pattern VENDOR =
      Pattern.compile("[ _]?(?:err(?:or)?(?:_synd)?)?[:= ]+" + Hit.NUMBER);

  /** Bytes 54 and 55 of an mlx5 CQE are the two syndromes; byte 63 marks it as an error. */
  private static final Pattern CQE_WORDS =
      Pattern.compile("\\w{4}(\\p{XDigit}{2})(\\p{XDigit}{2}) \\w{8} \\w{6}[de]\\w\\b");

  private static final Pattern CQE_BYTES =
      Pattern.compile("(?:\\w\\w ){6}(\\p{XDigit}{2}) (\\p{XDigit}{2}) (?:\\w\\w ){7}[de]\\w\\b");
  private static final Pattern UCX_SYNDROMES =
      Pattern.compile("(\\p{XDigit}{1,2}) vend 0x(\\p{XDigit}{1,2})\\b");

  /** Their texts are everyday words. */
  private static final Set<WcStatus> BY_NUMBER_ONLY =
      EnumSet.of(WcStatus.REM_ABORT_ERR, WcStatus.FATAL_ERR, WcStatus.GENERAL_ERR, WcStatus.TM_ERR);

  private CompletionRules() {}

  static void addTo(Rule.Book book) {
    book.read(
        hit -> numbered(hit, hit.start()),
        "failed status",
        "got completion",
        "wc status",
        "wc_status",
        "wc.status",
        "wc->status",
        "wc error",
        "cq error status",
        "completion status",
        "completion with status");
    book.read(hit -> numbered(hit, 0), "vendor_err", "vendor err");
    for (WcStatus status : EnumSet.complementOf(EnumSet.of(WcStatus.SUCCESS))) {
      book.read(hit -> clue(hit, status.number()), "wc_" + status.name().toLowerCase(Locale.ROOT));
      if (!BY_NUMBER_ONLY.contains(status)) {
        book.read(hit -> clue(hit, status.number()), status.text().toLowerCase(Locale.ROOT));
      }
    }
    book.read(hit -> clue(hit, WcStatus.WR_FLUSH_ERR.number()), "wr flushed");
    book.read(hit -> clue(hit, WcStatus.RETRY_EXC_ERR.number()), "transport retry count exceeded");
    book.read(hit -> dump(hit, CQE_WORDS), "00000000 ");
    book.read(hit -> dump(hit, CQE_BYTES), "00000030: ");
    book.read(hit -> syndromes(hit.next(UCX_SYNDROMES), 1, 2), "(synd 0x");
    book.phrase(
        QP_ASYNC_ERROR,
        ERROR,
        "access violation work queue error",
        "invalid request local work queue error",
        "local work queue catastrophic error",
        "event_qp_access_err",
        "event_qp_req_err",
        "event_qp_fatal");
    book.phrase(DEVICE_FATAL, ERROR, "local catastrophic error", "event_device_fatal");
    book.phrase(
        DATA_CORRUPT, ERROR, "data check error", "data mismatch!", "data verification error");
    book.phrase(TRANSFER_STALLED, ERROR, "did not get message for");
  }

  private static @Nullable Clue numbered(Hit hit, int from) {
    int status = hit.numberAfter(from, STATUS, "status", "with error", "wc error");
    // Other software also says "failed status 404".
    boolean verbs = status <= WcStatus.TM_RNDV_INCOMPLETE.number() || hit.has("wr_id", "vendor");
    return status > 0 && verbs ? clue(hit, status) : null;
  }

  private static Clue clue(Hit hit, int status) {
    int vendorErr = hit.numberAfter(0, VENDOR, "vendor", "syndrom", "vend");
    return Clue.of(WcStatus.decode(status, Integer.toUnsignedLong(vendorErr)));
  }

  private static @Nullable Clue dump(Hit hit, Pattern lastRow) {
    return hit.signs().contains(Sign.CQE_DUMP) ? syndromes(hit.next(lastRow), 2, 1) : null;
  }

  private static @Nullable Clue syndromes(@Nullable Matcher match, int syndrome, int vendor) {
    if (match == null) {
      return null;
    }
    WcStatus status = WcStatus.ofMlx5Syndrome(Integer.parseInt(match.group(syndrome), 16));
    return status == null
        ? null
        : Clue.of(WcStatus.decode(status.number(), Integer.parseInt(match.group(vendor), 16)));
  }
}
