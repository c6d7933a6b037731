package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fabtest.ofi.Domain;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Fabric;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;
import io.fabtest.ofi.Info;
import io.fabtest.ofi.Libfabric;
import org.junit.jupiter.api.Test;

/** ofi-bindings on its own, in this JVM. */
class BindingsTest {
  @Test
  void opensADomainOnLoopback() {
    Libfabric libfabric = Libfabric.load();
    Hints hints = Hints.ANY.provider("tcp;ofi_rxm").endpoint(EndpointType.RDM).caps(Fi.MSG);
    Info info =
        libfabric.getInfo(hints).stream().filter(i -> i.domain().equals("lo")).findFirst().get();
    try (Fabric fabric = libfabric.open(info);
        Domain domain = fabric.domain(info)) {
      assertEquals("tcp;ofi_rxm", domain.info().provider());
      assertEquals(4096, domain.allocate(4096).bytes().capacity());
    }
  }
}
