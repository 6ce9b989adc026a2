package dev.slipway.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonthlyWindowTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        first,third sat 22:00-04:00 Europe/Berlin | first,third sat 22:00-04:00 Europe/Berlin
        Last Sunday 10pm-4am                      | last sun 22:00-04:00 UTC
        second mon-wed 1-2 LOCAL                  | second mon,tue,wed 01:00-02:00 local
        first daily 1-2                           | first daily 01:00-02:00 UTC
        day 1,15,last 02:00-06:00 local           | day last,1,15 02:00-06:00 local
        days 31 2 - 6 +05:30                      | day 31 02:00-06:00 +05:30
        daily 1-2 local                           | daily 01:00-02:00 local
        sat 1-2                                   | sat 01:00-02:00 UTC
        """)
    void whatIsTypedIsPrintedInAFormThatParsesBack(String typed, String printed) {
        assertThat(ScheduleSyntax.window(typed)).hasToString(printed).isEqualTo(ScheduleSyntax.window(printed));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        fifth sat 1-2   | 'fifth' is not a week of the month
        sat sun 1-2     | 'sat' is not a week of the month
        first 1-2       | 'first' is not a day
        day 32 1-2      | '32' is not a day of the month
        day 0 1-2       | '0' is not a day of the month
        day 1, 1-2      | is not a day of the month
        first sat       | is not a window
        sat 1-2 locale  | 'locale' is not a time zone
        """, quoteCharacter = '"')
    void refuses(String typed, String error) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ScheduleSyntax.window(typed))
                .withMessageContaining(error);
    }
}
