package com.shop.scenarios;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Pages look slow, but their time goes in waiting for the one thread that looks up stock. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ProductPages {
    private final ExecutorService pages = Executors.newFixedThreadPool(8, Staff.named("pages"));
    private final ExecutorService stock = Executors.newFixedThreadPool(1, Staff.named("stock"));

    private ProductPages() {}

    private String render() throws InterruptedException, ExecutionException {
        return stock.submit(ProductPages::countStock).get() + " in stock";
    }

    private static int countStock() throws InterruptedException {
        Thread.sleep(40);
        return 7;
    }

    static void play() throws InterruptedException {
        ProductPages shop = new ProductPages();
        for (int visit = 0; visit < 70; visit++) {
            shop.pages.submit(shop::render);
        }
        Staff.sendHome(shop.pages);
        Staff.sendHome(shop.stock);
    }
}
