package io.fabtest.suites.junit;

/** The quick suite on real tcp;ofi_rxm, unless the -Dfabtest.* properties aim it elsewhere. */
class CatalogTest extends FabricSuite {
  @Override
  protected String property(String name) {
    return System.getProperty(name, name.equals("fabtest.provider") ? "tcp;ofi_rxm" : null);
  }
}
