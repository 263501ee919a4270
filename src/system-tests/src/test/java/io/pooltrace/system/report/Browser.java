package io.pooltrace.system.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.system.harness.Needs;
import io.pooltrace.system.harness.SystemTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** The machine's own headless Chromium. Both programs are named, so Selenium never looks for or downloads any. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser(Path profile) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Needs.program("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1360,1200",
                        "--user-data-dir=" + profile);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Needs.program("chromedriver").toFile())
                .withTimeout(SystemTest.PATIENCE)
                .build();
        driver = new ChromeDriver(service, options);
    }

    void open(Path page) {
        driver.get(page.toUri().toString());
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    String text(String selector) {
        return find(selector).getText();
    }

    /** Those of hidden elements too. */
    List<String> texts(String selector) {
        List<?> texts =
                (List<?>) run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector);
        return texts.stream().map(String::valueOf).toList();
    }

    /** The value beside a label in the legends of the first pool. */
    String legend(String label) {
        return driver.findElement(By.xpath("//div[@class='entry'][text()='" + label + "']/b"))
                .getText();
    }

    /** Whether the canvas has a pixel of the theme's colour of that name. */
    boolean isPainted(String canvas, String colour) {
        return (Boolean) run("""
                const canvas = document.querySelector(arguments[0]);
                const hex = getComputedStyle(canvas).getPropertyValue('--' + arguments[1]).trim();
                const wanted = [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16));
                const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
                return pixels.some((_, at) => at % 4 === 0 && pixels[at + 3] > 128
                    && wanted.every((value, i) => Math.abs(value - pixels[at + i]) < 8));
                """, canvas, colour);
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    Actions actions() {
        return new Actions(driver);
    }

    /** A script's error, a blocked fetch and any other breach of the page's policy would all be on the console. */
    void assertQuiet() {
        assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
                .as("the browser's console")
                .isEmpty();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
