#include "harness/pool/worker.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "harness/error.h"
#include "harness/protocol/contracts.h"

namespace branchsmith::pool {
namespace {

using protocol::Answer;
using protocol::Status;

std::string LastLine(std::string text) {
  text.erase(text.find_last_not_of(" \n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace

template <class Request>
Request::Reply Worker::Require(const Request& request) {
  auto reply = Run(request);
  if (reply.status == Status::kFailed) throw Error(reply.how);
  if (!reply.IsDone())
    throw Error(
        fmt::format("the worker's {} step {} {}", Request::kJob, NameOf(reply.status), reply.how));
  for (const auto& [name, value] : reply.facts) facts_[name] = value;
  return reply;
}

Worker::Worker(Setup setup, fs::path folder, Notify notify)
    : setup_(std::move(setup)), folder_(std::move(folder)), notify_(std::move(notify)) {
  fs::create_directories(folder_);
  const protocol::PrepareReply started = Require(protocol::PrepareRequest());
  // With "cuda:1" the user has chosen.
  if (setup_.device == "cuda") gpu_ = std::make_shared<GpuClaim>(started.gpus);
  Require(protocol::SelfTestRequest());
  if (setup_.number == 0 && !SelfTestWarning().empty()) notify_(SelfTestWarning());
  if (setup_.device != "cpu") Use(setup_.device);
  if (!setup_.pipeline.text.empty()) Load(setup_.pipeline);
}

void Worker::Restart() {
  process_.reset();
  prepared_.clear();
}

void Worker::Use(const std::string& device) { Require(protocol::TryDeviceRequest{device}); }

void Worker::Load(const protocol::Pipeline& pipeline) {
  const std::string stated =
      Require(protocol::LoadBackendRequest{pipeline.UnderContract()}).contract;
  if (!stated.empty()) {
    DeclareContract(pipeline.target.name, protocol::ContractSource::kCallable, Json::parse(stated),
                    "branchsmith_contract of " + pipeline.target.name);
  }
  Prepare(pipeline);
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

std::optional<Answer> Worker::Ask(const char* job, const std::string& message) {
  if (!process_) Start();
  process_->WriteLine(message);
  while (const std::optional<std::string> line = process_->ReadLine()) {
    Answer answer = protocol::DecodeAnswer(*line);
    if (answer.ending.status == Status::kNotice) {
      notify_(answer.ending.how);
    } else if (answer.ending.status != Status::kProgress) {
      return answer;
    } else if (on_progress_) {
      on_progress_(job, answer.ending.site);
    }
  }
  Restart();
  return std::nullopt;
}

Answer Worker::Send(const char* job, Json request, const protocol::ScriptRun& run) {
  if (request.contains("run"))
    request["run"].update(
        {{"pipeline", ToJson(run.pipeline.UnderContract())}, {"folder", folder_}});
  const std::string message = Dump({{"job", job},
                                    {"request", std::move(request)},
                                    {"fresh", run.fresh},
                                    {"timeout", run.timeout},
                                    {"memory", setup_.memory},
                                    {"gpus", gpu_ ? gpu_->order() : std::vector<std::string>()}});
  try {
    RefuseIfTooLarge(run.script);
  } catch (const Error& error) {
    return {{.how = error.what()}};
  }
  std::optional<Answer> answer;
  try {
    answer = Ask(job, message);
    if (!answer || answer->ending.status == Status::kKilled) answer = Ask(job, message);
  } catch (const Error& error) {
    if (!process_) throw;
    Restart();
    return {{.how = error.what()}};
  }
  if (answer) return *std::move(answer);
  const std::string last_words = LastLine(ReadFile(folder_ / "stderr"));
  return {{.how = "the worker in " + setup_.python + " died" +
                  (last_words.empty() ? "" : ": " + last_words)}};
}

std::string Worker::SelfTestWarning() const {
  if (!facts_.contains("lost")) return "";
  return fmt::format("with torch {}, branchsmith has lost: {}", facts_.at("torch"),
                     facts_.at("lost"));
}

void Worker::Prepare(const protocol::Pipeline& pipeline) {
  if (prepared_.insert(pipeline.text).second) Require(protocol::PrepareRequest{pipeline});
}

void Worker::PrepareForMany(const protocol::Pipeline& pipeline, bool builds_ahead, bool confirms) {
  Require(protocol::PrepareRequest{.pipeline = pipeline,
                                   .is_for_campaign = true,
                                   .builds_ahead = builds_ahead,
                                   .confirms = confirms});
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
