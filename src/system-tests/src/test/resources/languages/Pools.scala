import java.util.concurrent.{LinkedBlockingQueue, ThreadFactory, ThreadPoolExecutor}
import java.util.concurrent.TimeUnit.DAYS

object Pools {
  def named(name: String): ThreadFactory = new Thread(_, name + "-1")

  def queue = new LinkedBlockingQueue[Runnable]

  trait Passing extends ThreadPoolExecutor {
    abstract override def execute(task: Runnable): Unit = super.execute(task)
  }

  def main(args: Array[String]): Unit = {
    val pools = List(
      new ThreadPoolExecutor(args.length match { case 0 => 1; case n => n }, 2, 1, DAYS, queue, named("plain")),
      new ThreadPoolExecutor(1, 1, 1, DAYS, queue, named("subclass")) with Passing,
      new ThreadPoolExecutor(1, try "x".toInt catch { case _: Exception => 2 }, 1, DAYS, queue, named("spilled")))
    for (pool <- pools) {
      for (_ <- 1 to 3) pool.execute(() => ())
      pool.shutdown()
      pool.awaitTermination(1, DAYS)
    }
  }
}
