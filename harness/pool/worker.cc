#include "harness/pool/worker.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "harness/error.h"
#include "harness/records.h"

namespace branchsmith::pool {
namespace {

std::string LastLine(std::string text) {
  text.erase(text.find_last_not_of(" \n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace

Worker::Worker(Setup setup, fs::path folder, Notify notify)
    : setup_(std::move(setup)), folder_(std::move(folder)), notify_(std::move(notify)) {
  fs::create_directories(folder_);
  Prepare("");
  if (setup_.device != "cpu") Use(setup_.device);
  if (!setup_.backend.empty()) Load(setup_.backend);
}

void Worker::Restart() {
  process_.reset();
  prepared_.clear();
}

void Worker::Use(const std::string& device) {
  WarmUp({.role = "devices", .timeout = 600, .device = device});
}

void Worker::Load(const std::string& backend) {
  const Reply reply = Run({.role = "resolve", .backend = backend, .timeout = 600});
  if (reply.status == "failed") throw Error(reply.how);
  if (!reply.IsDone())
    throw Error(fmt::format("importing the backend '{}' {}", backend, reply.status));
  for (const Fact& fact : reply.facts) facts_[fact.name] = fact.value;
  Prepare(backend);
}

void Worker::Start() {
  // Set and dict order must be the same in every run, and in a reproducer.
  std::vector<std::string> settings = {"PYTHONHASHSEED=0"};
  if (std::getenv("TORCHINDUCTOR_CACHE_DIR") == nullptr) {
    settings.push_back("TORCHINDUCTOR_CACHE_DIR=" + (folder_.parent_path() / "inductor").string());
  }
  // With "cuda:1" the user has chosen.
  if (setup_.device == "cuda")
    settings.push_back(fmt::format("BRANCHSMITH_GPU_TURN={}", setup_.number));
  // As if its environment were active: that is where its compiler may be.
  if (const char* path = std::getenv("PATH");
      path != nullptr && fs::path(setup_.python).has_parent_path()) {
    settings.push_back(
        fmt::format("PATH={}:{}", fs::absolute(setup_.python).parent_path().string(), path));
  }
  const std::vector<std::string> command = {setup_.python, PackageFolder() / "worker" / "main.py"};
  process_.emplace(command, settings, folder_ / "stderr");
}

Reply Worker::Run(const Request& request) {
  if (!process_) Start();
  process_->WriteLine(Dump(ToJson(request)));
  while (const std::optional<std::string> line = process_->ReadLine()) {
    auto reply = FromJson<Reply>(Json::parse(*line));
    if (reply.status != "notice") return reply;
    notify_(reply.how);
  }
  Restart();
  const std::string last_words = LastLine(ReadFile(folder_ / "stderr"));
  return {.status = "failed",
          .how = "the worker in " + setup_.python + " died" +
                 (last_words.empty() ? "" : ": " + last_words)};
}

void Worker::Prepare(const std::string& backend) {
  if (prepared_.insert(backend).second) WarmUp({.role = "prepare", .backend = backend});
}

void Worker::PrepareForMany(const std::string& backend) {
  WarmUp({.role = "prepare", .backend = backend, .fresh = false});
}

void Worker::WarmUp(const Request& request) {
  const Reply reply = Run(request);
  if (!reply.IsDone()) throw Error(reply.how);
  for (const Fact& fact : reply.facts) facts_[fact.name] = fact.value;
}

Facts OnWorkers(int count, const Setup& setup, const Notify& notify, const Job& job) {
  const Scratch scratch;
  std::mutex mutex;
  std::exception_ptr failure;
  std::atomic<bool> has_failed = false;
  Facts facts;
  const auto work = [&](int index) {
    try {
      Worker worker({setup.python, setup.backend, setup.device, index},
                    scratch.path() / std::to_string(index), notify);
      job(worker, [&] { return has_failed.load(); });
      const std::scoped_lock lock(mutex);
      facts.insert(worker.facts().begin(), worker.facts().end());
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
  return facts;
}

}  // namespace branchsmith::pool
