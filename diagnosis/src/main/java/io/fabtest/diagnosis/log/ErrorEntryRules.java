package io.fabtest.diagnosis.log;

import static io.fabtest.diagnosis.FindingId.*;
import static io.fabtest.diagnosis.Severity.ERROR;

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
      "[:= ]+(?:" + Hit.NUMBER + "|[^(),:]{1,100}\\(" + Hit.NUMBER + "\\))";

  private static final Pattern ERR = Pattern.compile("(?:err|error)" + CODE);
  private static final Pattern PROV_ERRNO = Pattern.compile("(?:no|or)?" + CODE);
  private static final Pattern LEADING = Pattern.compile("[:= ]*" + Hit.NUMBER);
  private static final Pattern EFA_STATUS = Pattern.compile("error: " + Hit.NUMBER);

  /** Older efa put the {@code ibv_wc_status} in {@code err}. These cannot be meant as errnos. */
  private static final Set<Integer> OLD_EFA_STATUSES = Set.of(4, 9, 10, 20, 21);

  private static final String[] STATUS_TEXTS =
      Arrays.stream(WcStatus.values())
          .skip(1)
          .map(status -> status.text().toLowerCase(Locale.ROOT))
          .toArray(String[]::new);

  private ErrorEntryRules() {}

  static void addTo(Rule.Book book) {
    book.read(ErrorEntryRules::entry, "prov_err", "provider errno");
    book.read(ErrorEntryRules::reasonAlone, "eq_readerr: unknown error");
    book.read(ErrorEntryRules::errAlone, "completion with error:", "completion error:");
    book.read(ErrorEntryRules::ncclPlugin, "completed with error. rc:");
    book.phrase(MSG_TRUNCATED, ERROR, "message truncated", "truncation error", "fi_etrunc");
    book.phrase(WC_RESPONSE_TIMEOUT, ERROR, "unresponsive receiver");
  }

  private static @Nullable Clue entry(Hit hit) {
    Matcher prov = hit.next(PROV_ERRNO);
    Matcher errMatch = hit.find(ERR, Math.max(0, hit.text().indexOf("err") - 1));
    if (prov == null || errMatch == null || errMatch.start() >= hit.start()) {
      return null;
    }
    int err = Math.abs(Hit.number(errMatch));
    int provErrno = Hit.number(prov);
    if (err == 0) {
      return null;
    }
    if (hit.has("eq_read", "eq_sread") || err == Errno.ECONNREFUSED.number()) {
      // tcp leaves prov_errno at 0 on its EQ.
      return Clue.of(Decoder.eq(provErrno == 0 ? "tcp" : "verbs", err, provErrno, null));
    }
    if (hit.has(STATUS_TEXTS)) {
      return null;
    }
    if (hit.has(":efa:", "rxr_", "net/ofi")) {
      return efa(err, provErrno);
    }
    // Put in words, a verbs status was read above; any other words make it an errno.
    boolean bare = prov.group(1) != null && !hit.text().startsWith(" (", prov.end());
    String provider = hit.signs().contains(Sign.SHM) ? "shm" : bare ? "verbs" : "";
    return Clue.of(Decoder.cq(provider, err, provErrno, null));
  }

  private static @Nullable Clue reasonAlone(Hit hit) {
    int reason = Hit.number(hit.next(LEADING));
    return reason < 0
        ? Clue.of(Decoder.eq("verbs", Errno.ECONNREFUSED.number(), reason, null))
        : null;
  }

  private static @Nullable Clue errAlone(Hit hit) {
    int err = Hit.number(hit.next(LEADING));
    return err == 0 || hit.has(STATUS_TEXTS) || hit.has("got completion")
        ? null
        : Clue.of(Decoder.cq("", err, 0, null));
  }

  private static @Nullable Clue ncclPlugin(Hit hit) {
    int err = Hit.number(hit.next(LEADING));
    return hit.has(STATUS_TEXTS) ? null : efa(err, Hit.number(hit.find(EFA_STATUS, hit.end())));
  }

  private static Clue efa(int err, int provErrno) {
    boolean old = OLD_EFA_STATUSES.contains(err) && (provErrno == err || provErrno == 0);
    return Clue.of(old ? WcStatus.decode(err, 0) : Decoder.cq("efa", err, provErrno, null));
  }
}
