/** Results in; console, JUnit XML, Allure, charts and CSV out. */
@NullMarked
package io.fabtest.reports;

import org.jspecify.annotations.NullMarked;
