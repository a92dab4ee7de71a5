// Times Taskflow for the Go program in the parent directory, and prints the
// nanoseconds that each repetition took.
//
//   taskflow built|building WORKERS REPEATS < graph
//   taskflow pipeline WORKERS REPEATS ITEMS SLOTS NANOSECONDS
//
// A graph is a list of native 32-bit integers: the number of tasks, then for
// each task its nanoseconds of work, its number of parents, and those parents.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include <taskflow/taskflow.hpp>
#include <taskflow/algorithm/pipeline.hpp>

using Clock = std::chrono::steady_clock;

static void fail(const char* cause) {
  std::fprintf(stderr, "taskflow: %s\n", cause);
  std::exit(1);
}

static void report(Clock::time_point start) {
  std::printf("%lld\n", static_cast<long long>(std::chrono::nanoseconds(Clock::now() - start).count()));
}

static void spin(std::chrono::nanoseconds busy) {
  for (auto end = Clock::now() + busy; Clock::now() < end;) {}
}

static int32_t readInt() {
  int32_t n;
  if (std::fread(&n, sizeof n, 1, stdin) != 1) fail("the graph is cut short");
  return n;
}

struct Shape {
  std::vector<int32_t> work, start{0}, parents;

  Shape() {
    for (int32_t tasks = readInt(); tasks > 0; tasks--) {
      work.push_back(readInt());
      for (int32_t n = readInt(); n > 0; n--) parents.push_back(readInt());
      start.push_back(parents.size());
    }
  }

  void build(tf::Taskflow& flow) const {
    std::vector<tf::Task> tasks(work.size());
    for (size_t v = 0; v < work.size(); v++) {
      if (std::chrono::nanoseconds busy{work[v]}; busy.count() == 0) {
        tasks[v] = flow.emplace([] {});
      } else {
        tasks[v] = flow.emplace([busy] { spin(busy); });
      }
      for (int32_t e = start[v]; e < start[v + 1]; e++) tasks[v].succeed(tasks[parents[e]]);
    }
  }
};

static void timeGraph(tf::Executor& executor, int repeats, bool building) {
  Shape shape;
  tf::Taskflow built;
  if (!building) shape.build(built);
  while (repeats-- > 0) {
    tf::Taskflow fresh;  // its teardown is not timed
    auto start = Clock::now();
    if (building) shape.build(fresh);
    executor.run(building ? fresh : built).wait();
    report(start);
  }
}

static void timePipeline(tf::Executor& executor, int repeats, size_t items, size_t slots, std::chrono::nanoseconds busy) {
  while (repeats-- > 0) {
    std::vector<size_t> slot(slots);
    size_t written = 0;
    auto start = Clock::now();
    tf::Pipeline pipeline(slots,
        tf::Pipe{tf::PipeType::SERIAL, [&](tf::Pipeflow& p) {
          if (p.token() == items) p.stop();
          else slot[p.line()] = p.token();
        }},
        tf::Pipe{tf::PipeType::PARALLEL, [&](tf::Pipeflow& p) {
          if (busy.count() > 0) spin(busy);
          slot[p.line()]++;
        }},
        tf::Pipe{tf::PipeType::SERIAL, [&](tf::Pipeflow& p) {
          if (slot[p.line()] != ++written) fail("an item is out of order");
        }});
    tf::Taskflow flow;
    flow.composed_of(pipeline);
    executor.run(flow).wait();
    report(start);
    if (written != items) fail("items are missing");
  }
}

int main(int argc, char** argv) {
  std::string mode = argc > 1 ? argv[1] : "";
  if (argc != (mode == "pipeline" ? 7 : 4)) fail("wrong number of arguments");
  tf::Executor executor(std::stoul(argv[2]));
  if (mode == "pipeline") {
    timePipeline(executor, std::stoi(argv[3]), std::stoul(argv[4]), std::stoul(argv[5]),
                 std::chrono::nanoseconds(std::stol(argv[6])));
  } else {
    timeGraph(executor, std::stoi(argv[3]), mode == "building");
  }
}
