package io.fabtest.harness.worker;

import io.fabtest.harness.option.Flag;
import io.fabtest.ofi.AddressVector;
import io.fabtest.ofi.Bytes;
import io.fabtest.ofi.ConnectionRequest;
import io.fabtest.ofi.Endpoint;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Event;
import io.fabtest.ofi.EventQueue;
import io.fabtest.ofi.PassiveEndpoint;
import io.fabtest.ofi.WaitObject;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings two endpoints together. Tests of connection management take its steps one by one. */
public final class Connector {
  private final Session session;
  private @Nullable EventQueue events;

  public Connector(Session session) {
    this.session = session;
  }

  /**
   * Like {@link Session#link()}, with a chance to bind more to the endpoint before it is enabled.
   */
  public Link link(Consumer<Endpoint> prepare) {
    session.step("open an endpoint");
    Link link = session.info().is(EndpointType.MSG) ? connected(prepare) : addressed(prepare);
    // rxm connects on the first message. Letting the client speak first avoids a crossed connect.
    session.step("first message", Link.SIGNAL_SIZE);
    link.expectSignal();
    if (session.isServer()) {
      session.peer().tell(true);
      link.receives().awaitAll();
      link.signal();
    } else {
      session.peer().hear(Boolean.class);
      link.signal();
      link.receives().awaitAll();
    }
    return link;
  }

  public EventQueue events() {
    if (events == null) {
      events = session.fabric().eventQueue(WaitObject.UNSPEC, 0);
    }
    return events;
  }

  /** Server: listens, and tells the client where. */
  public PassiveEndpoint listen() {
    // verbs opens its device with the domain, and must have done so before a request arrives.
    session.domain();
    PassiveEndpoint listener = session.fabric().listen(session.info(), events());
    session.peer().tell(listener.name());
    return listener;
  }

  /** Client: learns where the server listens. */
  public Bytes listener() {
    return aimed(session.peer().hear(Bytes.class));
  }

  /** Client: an enabled endpoint that is ready to connect to the listener. */
  public Link toward(Bytes listener, Consumer<Endpoint> prepare) {
    return attach(session.domain().endpoint(session.info().withDestination(listener)), prepare);
  }

  /** Server: an enabled endpoint that is ready to accept the request. */
  public Link answering(Event connectionRequest, Consumer<Endpoint> prepare) {
    ConnectionRequest request = Objects.requireNonNull(connectionRequest.request());
    return attach(session.domain().endpoint(request), prepare);
  }

  /** Takes the next event, which must be of this kind. */
  public Event await(Event.Kind kind) {
    Event[] next = new Event[1];
    session.await("the event FI_" + kind, () -> (next[0] = events().read()) != null);
    session.expect(
        next[0].kind() == kind, "expected the event FI_" + kind + ", got FI_" + next[0].kind());
    return next[0];
  }

  private Link connected(Consumer<Endpoint> prepare) {
    Link link;
    if (session.isServer()) {
      listen();
      session.step("accept");
      link = answering(await(Event.Kind.CONNREQ), prepare);
      link.endpoint().accept(Bytes.NONE);
    } else {
      Bytes listener = listener();
      link = toward(listener, prepare);
      session.step("connect");
      link.endpoint().connect(listener, Bytes.NONE);
    }
    await(Event.Kind.CONNECTED);
    return link;
  }

  private Link addressed(Consumer<Endpoint> prepare) {
    AddressVector peers = session.domain().addressVector(1);
    Endpoint endpoint = session.domain().endpoint(session.info());
    endpoint.bind(peers);
    Link link = new Link(session, endpoint, prepare);
    Bytes name = session.peer().exchange(endpoint.name(), Bytes.class);
    link.aimAt(peers.insert(session.isServer() ? name : aimed(name)));
    return link;
  }

  private Link attach(Endpoint endpoint, Consumer<Endpoint> prepare) {
    endpoint.bind(events());
    return new Link(session, endpoint, prepare);
  }

  private Bytes aimed(Bytes server) {
    int port = session.options().number(Flag.DEST_PORT, 0);
    return port == 0 || SocketAddresses.ipOf(session.info()).isEmpty()
        ? server
        : SocketAddresses.withPort(server, port);
  }
}
