package com.shop.harm;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import com.shop.Script;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Spies on a pool, as an application's unit test might. */
public final class MockedPool {
    public static void main(String[] args) throws InterruptedException, ExecutionException {
        ExecutorService pool = spy(Executors.newFixedThreadPool(3, Script.named("orders")));
        int sum = 0;
        for (int i = 1; i <= 5; i++) {
            int price = i;
            sum += pool.submit(() -> price).get();
        }
        verify(pool, times(5)).execute(any());
        Script.drain(pool);
        Script.say("sum", sum);
        Script.say("terminated", pool.isTerminated());
    }
}
