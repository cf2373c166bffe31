#include "harness/pool/worker.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "harness/error.h"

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
  const Reply started = WarmUp({.role = "prepare"});
  // With "cuda:1" the user has chosen.
  if (setup_.device == "cuda") gpu_ = std::make_shared<GpuClaim>(started.visible_gpus);
  WarmUp({.role = "self-test", .timeout = 600});
  if (setup_.number == 0 && !Loss().empty()) notify_(Loss());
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
  // As if its environment were active: that is where its compiler may be.
  if (const char* path = std::getenv("PATH");
      path != nullptr && fs::path(setup_.python).has_parent_path()) {
    settings.push_back(
        fmt::format("PATH={}:{}", fs::absolute(setup_.python).parent_path().string(), path));
  }
  const std::vector<std::string> command = {setup_.python, PackageFolder() / "worker" / "main.py",
                                            folder_.parent_path()};
  process_.emplace(command, settings, folder_ / "stderr");
}

std::optional<Reply> Worker::Ask(const Request& request) {
  if (!process_) Start();
  process_->WriteLine(Encode(request));
  while (const std::optional<std::string> line = process_->ReadLine()) {
    Reply reply = DecodeReply(*line);
    if (reply.status != "notice") return reply;
    notify_(reply.how);
  }
  Restart();
  return std::nullopt;
}

Reply Worker::Run(Request request) {
  request.memory = setup_.memory;
  if (gpu_) request.visible_gpus = gpu_->order();
  try {
    RefuseIfTooLarge(request.script);
  } catch (const Error& error) {
    return {.status = "failed", .how = error.what()};
  }
  std::optional<Reply> reply;
  try {
    reply = Ask(request);
    if (!reply || reply->WasKilled()) reply = Ask(request);
  } catch (const Error& error) {
    if (!process_) throw;
    Restart();
    return {.status = "failed", .how = error.what()};
  }
  if (reply) return *std::move(reply);
  const std::string last_words = LastLine(ReadFile(folder_ / "stderr"));
  return {.status = "failed",
          .how = "the worker in " + setup_.python + " died" +
                 (last_words.empty() ? "" : ": " + last_words)};
}

std::string Worker::Loss() const {
  if (!facts_.contains("lost")) return "";
  return fmt::format("with torch {}, branchsmith has lost: {}", facts_.at("torch"),
                     facts_.at("lost"));
}

void Worker::Prepare(const std::string& backend) {
  if (prepared_.insert(backend).second) WarmUp({.role = "prepare", .backend = backend});
}

void Worker::PrepareForMany(const std::string& backend) {
  WarmUp({.role = "prepare", .backend = backend, .fresh = false});
}

Reply Worker::WarmUp(const Request& request) {
  Reply reply = Run(request);
  if (reply.status == "failed") throw Error(reply.how);
  if (!reply.IsDone())
    throw Error(fmt::format("the worker's {} step {} {}", request.role, reply.status, reply.how));
  for (const Fact& fact : reply.facts) facts_[fact.name] = fact.value;
  return reply;
}

Facts OnWorkers(int count, const Setup& setup, const Notify& notify, const Job& job) {
  const Scratch scratch;
  std::mutex mutex;
  std::exception_ptr failure;
  std::atomic<bool> has_failed = false;
  Facts facts;
  const auto work = [&](int index) {
    try {
      Setup numbered = setup;
      numbered.number = index;
      Worker worker(numbered, scratch.path() / std::to_string(index), notify);
      job(worker, [&] { return has_failed.load(); });
      const std::scoped_lock lock(mutex);
      facts.insert(worker.facts().begin(), worker.facts().end());
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
  threads.clear();  // joins them
  if (failure) std::rethrow_exception(failure);
  return facts;
}

}  // namespace branchsmith::pool
