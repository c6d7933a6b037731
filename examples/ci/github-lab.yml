# A GitHub workflow that tests on verbs with no RDMA hardware, through fabtest's Soft-RoCE lab.
# Set the repository variable FABTEST_URL to fabtest's git URL.
name: fabric
on: [push]
jobs:
  soft-roce:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      FABTEST_URL: ${{ vars.FABTEST_URL }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17, cache: maven }
      - name: Install fabtest's libraries
        run: |
          git clone --depth 1 "$FABTEST_URL" ../fabtest
          cd ../fabtest && ./mvnw -B -q install -Dquick -DskipTests -pl suites -am
      # Guests cache the files they read, so build before they boot.
      - run: mvn -B -q test-compile
      # lab/run sets FABTEST_LAUNCHER, which reaches node1 and node2.
      - run: >
          ../fabtest/lab/run mvn -B test -Dfabtest.provider="verbs;ofi_rxm"
          -Dfabtest.server=node1 -Dfabtest.client=node2 -Dfabtest.out=target/fabric
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: fabric-report, path: target/fabric/report.html }
