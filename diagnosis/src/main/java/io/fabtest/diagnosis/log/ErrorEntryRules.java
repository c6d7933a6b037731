package io.fabtest.diagnosis.log;

import static io.fabtest.diagnosis.FindingId.MSG_TRUNCATED;
import static io.fabtest.diagnosis.FindingId.OOB_MISMATCH;
import static io.fabtest.diagnosis.FindingId.WC_RESPONSE_TIMEOUT;
import static io.fabtest.diagnosis.Severity.ERROR;

import io.fabtest.diagnosis.Fact;
import io.fabtest.diagnosis.decode.Decoder;
import io.fabtest.diagnosis.decode.Errno;
import io.fabtest.diagnosis.decode.WcStatus;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** libfabric's EQ and CQ error entries, as its providers and the programs on it print them. */
final class ErrorEntryRules {
  /** "111 (Connection refused)" or "Connection refused (111)". */
  private static final String CODE =
      "[:= ]+(?:" + KeywordMatch.NUMBER + "|[^(),:]{1,100}\\(" + KeywordMatch.NUMBER + "\\))";

  private static final Pattern ERR = Pattern.compile("(?:err|error)" + CODE);

  /** A line that was pasted in part may end with "Unknown error -28", before the "(-28)". */
  private static final Pattern PROV_ERRNO =
      Pattern.compile("(?:no|or)?(?:" + CODE + "|[:= ]+unknown error " + KeywordMatch.NUMBER + ")");

  private static final Pattern LEADING = Pattern.compile("[:= ]*" + KeywordMatch.NUMBER);
  private static final Pattern EFA_STATUS = Pattern.compile("error: " + KeywordMatch.NUMBER);

  /**
   * Older efa put the {@code ibv_wc_status} in {@code err}. These values make no sense as errnos.
   */
  private static final Set<Integer> OLD_EFA_STATUSES = Set.of(4, 9, 10, 20, 21);

  private static final String[] STATUS_TEXTS =
      Arrays.stream(WcStatus.values())
          .skip(1)
          .map(status -> status.text().toLowerCase(Locale.ROOT))
          .toArray(String[]::new);

  private ErrorEntryRules() {}

  static void addTo(LogRules rules) {
    rules.add(ErrorEntryRules::errorEntry, "prov_err", "provider errno");
    rules.add(ErrorEntryRules::reasonAlone, "eq_readerr: unknown error");
    rules.add(ErrorEntryRules::errAlone, "completion with error:", "completion error:");
    rules.add(ErrorEntryRules::ncclPlugin, "completed with error. rc:");
    rules.add(ErrorEntryRules::efaAbort, "efa internal error: (");
    rules.addPhrases(MSG_TRUNCATED, ERROR, "truncation error", "fi_etrunc");
    // NCCL and NVSHMEM say this of their TCP connections.
    rules.add(
        match -> LogEvent.of(match.has("bytes instead of") ? OOB_MISMATCH : MSG_TRUNCATED),
        "message truncated");
    rules.addEvent(
        LogEvent.of(WC_RESPONSE_TIMEOUT).given(Fact.EFA),
        "unresponsive receiver",
        "unresponsive remote",
        "unreachable remote");
  }

  private static @Nullable LogEvent errorEntry(KeywordMatch match) {
    Matcher provField = match.next(PROV_ERRNO);
    Matcher errField = match.find(ERR, Math.max(0, match.text().indexOf("err") - 1));
    if (provField == null) {
      return null;
    }
    if (errField == null || errField.start() >= match.start()) {
      return provErrnoAlone(match, KeywordMatch.number(provField));
    }
    int err = Math.abs(KeywordMatch.number(errField));
    int provErrno = KeywordMatch.number(provField);
    if (err == 0) {
      return null;
    }
    if (match.has("eq_read", "eq_sread") || err == Errno.ECONNREFUSED.number()) {
      // tcp leaves prov_errno at 0 on its EQ.
      return LogEvent.of(Decoder.eq(provErrno == 0 ? "tcp" : "verbs", err, provErrno, null));
    }
    if (match.has(STATUS_TEXTS)) {
      return null;
    }
    boolean onEfa =
        match.context().contains(LogContext.EFA) && !match.context().contains(LogContext.VERBS);
    if (onEfa || match.has(":efa:", "rxr_", "net/ofi")) {
      return efa(match, err, provErrno);
    }
    // Text after prov_errno is no verbs status (see above), so it marks the number as an errno.
    boolean bare = provField.group(1) != null && !match.text().startsWith(" (", provField.end());
    String provider = match.context().contains(LogContext.SHM) ? "shm" : bare ? "verbs" : "";
    return LogEvent.of(Decoder.cq(provider, err, provErrno, null));
  }

  static boolean namesAStatus(KeywordMatch match) {
    return match.has(STATUS_TEXTS);
  }

  /**
   * Some releases of fabtests print "eq_readerr (Provider errno: -8) : text", without err. And a
   * pasted line may lack its start, but only a reject is an unknown error with a negative number.
   */
  private static @Nullable LogEvent provErrnoAlone(KeywordMatch match, int provErrno) {
    boolean reject = provErrno < 0 && match.has("unknown error") && !match.has("cq_");
    if (match.has("eq_readerr") || reject) {
      int err = provErrno < 0 ? Errno.ECONNREFUSED.number() : provErrno;
      return LogEvent.of(
          Decoder.eq(provErrno < 0 ? "verbs" : "", err, Math.min(provErrno, 0), null));
    }
    return match.has("cq_readerr") && !namesAStatus(match)
        ? LogEvent.of(Decoder.cq("", match.errno(), 0, null))
        : null;
  }

  private static @Nullable LogEvent reasonAlone(KeywordMatch match) {
    int reason = KeywordMatch.number(match.next(LEADING));
    return reason < 0
        ? LogEvent.of(Decoder.eq("verbs", Errno.ECONNREFUSED.number(), reason, null))
        : null;
  }

  private static @Nullable LogEvent errAlone(KeywordMatch match) {
    int err = KeywordMatch.number(match.next(LEADING));
    return err == 0 || match.has(STATUS_TEXTS) || match.has("got completion")
        ? null
        : LogEvent.of(Decoder.cq("", err, 0, null));
  }

  private static @Nullable LogEvent ncclPlugin(KeywordMatch match) {
    int err = KeywordMatch.number(match.next(LEADING));
    return match.has(STATUS_TEXTS)
        ? null
        : efa(match, err, KeywordMatch.number(match.find(EFA_STATUS, match.end())));
  }

  private static @Nullable LogEvent efaAbort(KeywordMatch match) {
    int status = KeywordMatch.number(match.next(LEADING));
    return status > 0 ? LogEvent.of(Decoder.cq("efa", 0, status, null)).given(Fact.EFA) : null;
  }

  /** aws-ofi-nccl also runs on cxi, whose codes are others. */
  private static LogEvent efa(KeywordMatch match, int err, int provErrno) {
    if (match.context().contains(LogContext.CXI) && !match.context().contains(LogContext.EFA)) {
      return LogEvent.of(Decoder.cq("cxi", err, 0, null));
    }
    boolean old = OLD_EFA_STATUSES.contains(err) && (provErrno == err || provErrno == 0);
    return LogEvent.of(old ? WcStatus.decode(err, 0) : Decoder.cq("efa", err, provErrno, null))
        .given(Fact.EFA);
  }
}
