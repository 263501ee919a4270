package io.pooltrace.system.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.report.Departments;
import com.shop.report.Marathon;
import com.shop.report.Markup;
import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.Built;
import io.pooltrace.system.harness.SpringShop;
import io.pooltrace.system.harness.SystemTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Reports of real runs, in a real browser. */
@Tag("browser")
class ReportIT extends SystemTest {
    private static final long FIVE_MEGABYTES = 5_000_000;
    private static final String MARKS = ".pool .track:nth-child(2) canvas";
    private static final String LANES = ".pool .lanes canvas";

    private static Browser browser;

    @BeforeAll
    static void startBrowser(@TempDir Path profile) {
        browser = new Browser(profile);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void consoleIsEmpty() {
        browser.assertQuiet();
    }

    @Test
    void aFindingLeadsToItsMomentByMouseAndKeyboard() {
        App deadlock = javaJar(Built.demoApp())
                .options("dir=deadlock")
                .args("starvation-deadlock")
                .start();
        javaJar(Built.demoApp()).args("saturated").run().succeeded();
        open();

        assertThat(browser.text(".finding")).contains("saturated", "What to do");
        assertThat(browser.legend("rejections"))
                .isEqualTo(pool("checkout").path("rejected").asText());
        assertThat(browser.legend("depth")).isEqualTo(browser.legend("capacity"));
        assertThat(browser.text(".readout")).containsPattern("^A step is \\d+ms");
        assertThat(browser.text(".rankings")).contains("SlowGateway$Payment", "SlowGateway.java");

        browser.find(".finding a.moment").sendKeys(Keys.ENTER);
        eventually(() -> assertThat(browser.texts(".tracks:focus .lane-name")).contains("checkout-1", "checkout-4"));
        assertThat(browser.isPainted(MARKS, "red")).isTrue();
        assertThat(browser.isPainted(LANES, "blue")).isTrue();
        useKeyboard();
        dragAndChangeTheme();

        deadlock.finish().succeeded();
        open("deadlock");
        assertThat(browser.text(".finding")).contains("critical", "starvation-deadlock");
        assertThat(browser.legend("stalled in queue")).endsWith("s");
        assertThat(browser.texts(".lane-name")).containsExactly("invoices-1", "invoices-2");
    }

    private void useKeyboard() {
        press("0");
        String whole = browser.text("#range");
        press(Keys.ARROW_RIGHT);
        assertThat(browser.texts("#spoken").get(0)).contains("Workers: busy", "Queue: depth");
        press(Keys.ARROW_DOWN);
        assertThat(browser.text(".readout.task")).startsWith("checkout-1: ");
        press("+");
        assertThat(browser.text("#range")).isNotEqualTo(whole);
        press("-");
        assertThat(browser.text("#range")).isEqualTo(whole);
    }

    private void dragAndChangeTheme() {
        String whole = browser.text("#range");
        WebElement workers = browser.find(".pool .track:nth-child(3) .u-over");
        browser.actions()
                .clickAndHold(workers)
                .moveByOffset(60, 0)
                .moveByOffset(60, 0)
                .release()
                .perform();
        assertThat(browser.text("#range")).isNotEqualTo(whole);
        browser.actions().doubleClick(workers).perform();
        assertThat(browser.text("#range")).isEqualTo(whole);

        String before = browser.find("body").getCssValue("background-color");
        browser.run("document.getElementById('theme').click()");
        assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(before);
        assertThat(browser.isPainted(LANES, "blue"))
                .as("redrawn in the other theme's blue")
                .isTrue();
    }

    @Test
    void twoHundredPoolsAreSortedFilteredAndDrawnOnDemand() throws IOException {
        java(Departments.class).args("40").run().succeeded();
        assertThat(Files.size(open())).isLessThan(FIVE_MEGABYTES);

        assertThat(browser.texts("#pools tbody tr")).hasSize(200);
        assertThat(browser.texts(".tracks")).hasSizeBetween(1, 6);
        WebElement byName = browser.find("#pools th button");
        byName.sendKeys(Keys.ENTER);
        assertThat(browser.texts("#pools tbody a")).isSorted().startsWith("images-accra");
        byName.sendKeys(Keys.ENTER);
        assertThat(browser.texts("#pools tbody a")).startsWith("stock-suva");

        browser.find("#filter").sendKeys("Invoices-Hanoi");
        browser.find("#pools tbody tr:not([hidden]) a").click();
        eventually(() -> assertThat(browser.text(".pool:not([hidden]) .tracks")).containsPattern("resizes\\s+1"));
    }

    @Test
    void tenMillionTasksDoNotHideTheOneRejection() throws IOException {
        java(Marathon.class).fullSpeed().options("log=off").run().succeeded();
        assertThat(Files.size(open())).isLessThan(FIVE_MEGABYTES);

        assertThat(browser.text("#totals")).contains("10,005,002");
        assertThat(browser.legend("rejections")).isEqualTo("1");
        assertThat(browser.isPainted(MARKS, "red")).isTrue();
        assertThat(browser.legend("depth").replace(",", ""))
                .isEqualTo(pool("scans").path("peakQueue").asText());

        // Without its events, as after their rotation.
        open(runFolder().resolve("summaries.pts").toString());
        assertThat(browser.legend("rejections")).isEqualTo("1");
        assertThat(browser.text(".readout.task")).contains("rotated out of the recording");
    }

    @Test
    void markupStaysTextAndMessagesStayOut() throws IOException {
        java(Markup.class).run().succeeded();
        Path page = open();
        String html = Files.readString(page);
        assertThat(html).doesNotContain("card 4111");

        // The recorder tames a pool's name, but a recording can come from anywhere.
        String tamed = pools().get(0).path("name").asText();
        Files.writeString(
                page, html.replace(tamed, Markup.NAME.replace("\"", "\\\"").replace("<", "\\u003c")));
        browser.open(page);

        for (String place : List.of("#pools tbody a", ".pool h3", ".lane-name", ".finding h3", ".finding pre")) {
            assertThat(browser.texts(place).get(0)).as(place).contains(Markup.NAME);
        }
        open("--messages");
        assertThat(browser.text(".finding")).contains(Markup.SECRET);
        assertThat(browser.texts("img, b:not(.entry b)")).doesNotContain("", "a customer");
        assertThat(browser.run("return document.title")).isEqualTo(Markup.class.getName() + " · pooltrace report");
    }

    @Test
    void springBootWhileItRuns() {
        App app = javaJar(Built.springShop()).start();
        new SpringShop(app).load("/quote/", 100, 8);
        eventually(() -> assertThat(pool("pricing").path("completed").asLong()).isEqualTo(100));
        open();

        assertThat(browser.text("#subtitle")).endsWith("live");
        assertThat(browser.texts("#pools tbody a")).contains("pricing").anyMatch(name -> name.startsWith("http-nio"));
        assertThat(browser.isPainted(LANES, "blue")).isTrue();
    }

    private Path open(String... args) {
        cli("report", "-o", "report.html")
                .args(args)
                .flags("-Xmx256m")
                .fullSpeed()
                .run()
                .succeeded();
        Path page = work.resolve("report.html");
        browser.open(page);
        return page;
    }

    private static void press(CharSequence key) {
        browser.actions().sendKeys(key).perform();
    }
}
