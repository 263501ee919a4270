import java.util.concurrent.LinkedBlockingQueue
import java.util.concurrent.ThreadFactory
import java.util.concurrent.ThreadPoolExecutor
import java.util.concurrent.TimeUnit.DAYS

fun named(name: String) = ThreadFactory { Thread(it, "$name-1") }

fun main(args: Array<String>) {
    val pools = listOf(
        ThreadPoolExecutor(args.firstOrNull()?.length ?: 1, 2, 1, DAYS, LinkedBlockingQueue(), named("plain")),
        object : ThreadPoolExecutor(1, 1, 1, DAYS, LinkedBlockingQueue(), named("subclass")) {
            override fun execute(task: Runnable) = super.execute(task)
        },
        ThreadPoolExecutor(
            1, try { "x".toInt() } catch (e: Exception) { 2 }, 1, DAYS, LinkedBlockingQueue(), named("spilled")
        ),
    )
    for (pool in pools) {
        repeat(3) { pool.execute {} }
        pool.shutdown()
        pool.awaitTermination(1, DAYS)
    }
}
