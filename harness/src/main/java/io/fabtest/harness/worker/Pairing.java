package io.fabtest.harness.worker;

import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Role;
import io.fabtest.diagnosis.host.HostFacts;
import io.fabtest.ofi.Info;
import java.util.List;
import java.util.stream.Collectors;

/** Agrees with the peer on a device and address for each side that can reach the other. */
final class Pairing {
  private final Role role;
  private final Peer peer;
  private final Neighbour neighbour;

  record Candidates(List<Candidate> list) {}

  Pairing(Role role, Peer peer, Neighbour neighbour) {
    this.role = role;
    this.peer = peer;
    this.neighbour = neighbour;
  }

  Info choose(List<Info> offers, HostFacts host) {
    List<Candidate> ours = offers.stream().map(new Surroundings(host)::candidate).toList();
    if (neighbour == Neighbour.NONE) {
      return offers.get(Route.best(ours, ours, true).map(Route::server).orElse(0));
    }
    if (role == Role.SERVER) {
      peer.tell(new Candidates(ours));
      return offers.get(peer.hear(Integer.class));
    }
    List<Candidate> theirs = peer.hear(Candidates.class).list();
    List<Candidate> called =
        theirs.stream()
            .filter(server -> Environment.isCalled(server.ip()))
            .filter(server -> !server.address().isLinkLocalAddress())
            .toList();
    Route route =
        Route.best(called, ours, neighbour.sharesLoopback())
            .map(best -> new Route(theirs.indexOf(called.get(best.server())), best.client()))
            .or(() -> Route.best(theirs, ours, neighbour.sharesLoopback()))
            .orElseThrow(
                () ->
                    new EndOfCase(
                        Failure.Kind.NO_ROUTE,
                        "the client (%s) has no address that can reach the server (%s)"
                            .formatted(names(ours), names(theirs))));
    peer.tell(route.server());
    return offers.get(route.client());
  }

  private static String names(List<Candidate> candidates) {
    return candidates.stream()
        .map(Candidate::toString)
        .distinct()
        .collect(Collectors.joining(", "));
  }
}
