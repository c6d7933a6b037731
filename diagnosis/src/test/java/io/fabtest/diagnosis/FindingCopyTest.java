package io.fabtest.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FindingCopyTest {
  private static final Finding FULL =
      new Finding(
          "id",
          Severity.WARNING,
          "a",
          "title",
          List.of("one"),
          "means",
          "cause",
          "fix",
          "earlier",
          "check");

  @Test
  void keepsEveryFieldThatIsNotChanged() {
    assertThat(FindingCopy.of(FULL).build()).hasNoNullFieldsOrProperties().isEqualTo(FULL);
  }

  @Test
  void changesTheGivenFields() {
    Finding copy =
        FindingCopy.of(FULL)
            .severity(Severity.ERROR)
            .host("b")
            .title("new")
            .alsoSeen("two")
            .causedBy(null)
            .build();

    assertThat(copy)
        .isEqualTo(
            new Finding(
                "id",
                Severity.ERROR,
                "b",
                "new",
                List.of("one", "two"),
                "means",
                "cause",
                "fix",
                null,
                "check"));
  }
}
