package io.fabtest.harness.run;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.Judge;
import io.fabtest.diagnosis.evidence.Evidence;
import io.fabtest.diagnosis.evidence.Role;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.plan.Case;
import io.fabtest.harness.result.CaseResult;
import io.fabtest.harness.result.Host;
import io.fabtest.harness.result.RunListener;
import io.fabtest.harness.result.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One worker on each of many hosts, kept while it meets one partner after another. Any number of
 * threads may call it, as long as no two name the same host at once.
 */
public final class Fleet implements AutoCloseable {
  /** One side of a pair, with the options that only it gets, such as its device. */
  public record End(String host, Options own) {}

  /**
   * A host's answer to the roll call.
   *
   * @param host null if it has no working worker, for which there are {@code findings}
   * @param kernelId the same for hosts that share their CPUs
   */
  public record Arrival(@Nullable Host host, String kernelId, List<Finding> findings) {}

  private record Parked(Member member, Map<String, String> env) {}

  private final BiFunction<String, String, Site> sites;
  private final Map<String, Parked> parked = new ConcurrentHashMap<>();
  private final Set<Crew> crews = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  /** A fleet, given the site of any server and client. */
  public Fleet(BiFunction<String, String, Site> sites) {
    this.sites = sites;
  }

  public Arrival greet(String host, Map<String, String> env) {
    Site site = sites.apply(host, host);
    return withCrew(
        site,
        env,
        crew -> {
          Member member = crew.muster(List.of(Role.SERVER), env).get(0);
          if (member.ready != null && member.failure == null) {
            return new Arrival(crew.hosts().get(0), member.ready.kernelId(), List.of());
          }
          Side side = new Testimony(member).side(member.failure, true);
          crew.close();
          Evidence evidence = new Evidence("", site.timeoutSeconds(), List.of(side), List.of());
          return new Arrival(null, "", Judge.findings(evidence));
        });
  }

  /** Runs cases of one provider in order, up to the first that does not pass. */
  public List<CaseResult> run(List<Case> cases, End server, End client) {
    Site site = sites.apply(server.host(), client.host());
    Map<String, String> env = cases.get(0).env();
    return withCrew(
        site,
        env,
        crew -> {
          List<CaseResult> results = new ArrayList<>();
          for (Case planned : cases) {
            adopt(crew, Role.SERVER, server.host(), env);
            adopt(crew, Role.CLIENT, client.host(), env);
            List<Member> members = crew.muster(List.of(Role.SERVER, Role.CLIENT), env);
            members.get(0).own = server.own();
            members.get(1).own = client.own();
            CaseResult result = new Supervisor(site, crew).run(planned, new RunListener() {});
            results.add(result);
            if (result.status() != Status.PASSED) {
              crew.close();
              break;
            }
          }
          return results;
        });
  }

  /** From any thread: ends current calls, and later ones, with a {@code CancellationException}. */
  public void cancel() {
    cancelled = true;
    crews.forEach(crew -> crew.inbox.cancel());
  }

  /** Ends the workers. */
  @Override
  public void close() {
    List<Agent> workers =
        parked.values().stream()
            .map(idle -> idle.member().worker)
            .filter(Objects::nonNull)
            .toList();
    parked.clear();
    workers.forEach(Agent::dismiss);
    workers.parallelStream().forEach(Agent::end);
  }

  private <T> T withCrew(Site site, Map<String, String> env, Function<Crew, T> work) {
    Crew crew = new Crew(site);
    crews.add(crew);
    try (crew) {
      if (cancelled) {
        throw new CancellationException("cancelled");
      }
      T result = work.apply(crew);
      crew.release().forEach(member -> parked.put(member.seat.name(), new Parked(member, env)));
      return result;
    } finally {
      crews.remove(crew);
    }
  }

  private void adopt(Crew crew, Role role, String host, Map<String, String> env) {
    Parked idle = parked.remove(host);
    if (idle != null && idle.env().equals(env)) {
      crew.adopt(idle.member(), role, env);
    } else if (idle != null && idle.member().worker != null) {
      idle.member().worker.end();
    }
  }
}
