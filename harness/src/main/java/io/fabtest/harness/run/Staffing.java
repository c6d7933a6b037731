package io.fabtest.harness.run;

import io.fabtest.diagnosis.evidence.Role;
import io.fabtest.harness.Words;
import io.fabtest.harness.plan.Case;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Who plays the roles at a site. */
interface Staffing {
  Member hire(Role role, Map<String, String> defaults, Inbox inbox);

  /** The role in which a one-process test runs. */
  Role soloist();

  /** The command line that runs a case again. */
  String command(Case planned);

  /** The supervisor starts every worker itself. */
  record Launching(Site site) implements Staffing {
    @Override
    public Member hire(Role role, Map<String, String> defaults, Inbox inbox) {
      return new Member(site, role, site.seat(role).name(), frame -> {}).launch(defaults, inbox);
    }

    @Override
    public Role soloist() {
      return Role.SERVER;
    }

    @Override
    public String command(Case planned) {
      List<String> command = new ArrayList<>(List.of("fabtest", "run"));
      command.addAll(planned.words());
      command.addAll(site.words());
      return Words.join(command);
    }
  }
}
