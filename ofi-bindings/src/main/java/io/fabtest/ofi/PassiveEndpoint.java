package io.fabtest.ofi;

/** Listens for connections. Closing it closes the endpoints that were opened for its requests. */
public final class PassiveEndpoint extends NamedEndpoint {

  PassiveEndpoint(Fabric fabric, long address, Info info) {
    super(fabric, address, info);
  }
}
