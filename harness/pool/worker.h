// One fork server in the user's interpreter, used by one thread.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "harness/files.h"
#include "harness/limits.h"
#include "harness/pool/gpu_claim.h"
#include "harness/pool/process.h"
#include "harness/protocol/messages.h"

namespace branchsmith::pool {

using Facts = std::map<std::string, std::string>;
using Notify = std::function<void(const std::string&)>;

struct Setup {
  std::string python;
  protocol::Pipeline pipeline;
  std::string device = "cpu";
  double memory = DefaultMemoryGiB();  // for one run
  int number = 0;                      // among the workers of one command
};

class Worker {
 public:
  // Keeps its files in `folder`, and shares compile caches with the workers next to it. If this
  // program is killed, the worker removes the folder around `folder`.
  // Throws Error if the interpreter has no torch, or torch not the backend or the device.
  Worker(Setup setup, fs::path folder, Notify notify);

  // A run that is killed from outside gets a second try. A server that dies in that one too gives a
  // reply with status "failed", and is started again for the next.
  template <class Request>
  Request::Reply Run(const Request& request) {
    protocol::ScriptRun run{.timeout = kScriptTimeout};
    if constexpr (requires { request.run; }) run = request.run;
    return protocol::ReplyIn<typename Request::Reply>(Send(Request::kJob, ToJson(request), run));
  }
  // The next run starts a new interpreter, with nothing preloaded.
  void Restart();
  // Each throws Error if the backend or device is unavailable, and otherwise adds to the facts.
  void Load(const protocol::Pipeline& pipeline);
  void Use(const std::string& device);
  // Loads once, in the server, what every run with this backend needs.
  void Prepare(const protocol::Pipeline& pipeline);
  // Like Prepare, and also preloads the modules that a campaign's programs would each import.
  void PrepareForMany(const protocol::Pipeline& pipeline, bool builds_ahead = false,
                      bool confirms = true);

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  // Such as the version of torch.
  [[nodiscard]] const Facts& facts() const { return facts_; }
  // Which of branchsmith's abilities the self-test found broken with this torch. Usually empty.
  [[nodiscard]] std::string SelfTestWarning() const;
  // While a script runs, `listener` is told every few seconds the job's name and how far it is.
  using ProgressListener = std::function<void(const std::string& job, const oracles::Site& site)>;
  void ReportProgressTo(ProgressListener listener) { on_progress_ = std::move(listener); }
  void Notice(const std::string& line) const { notify_(line); }
  void ShareGpuWith(const Worker& other) { gpu_ = other.gpu_; }

 private:
  void Start();
  protocol::Answer Send(const char* job, Json request, const protocol::ScriptRun& run);
  // Nothing if the server has died.
  std::optional<protocol::Answer> Ask(const char* job, const std::string& message);
  // Runs a job that has to succeed, and adds its facts.
  template <class Request>
  Request::Reply Require(const Request& request);

  Setup setup_;
  fs::path folder_;
  Notify notify_;
  ProgressListener on_progress_;
  std::shared_ptr<const GpuClaim> gpu_;
  std::optional<Process> process_;
  std::set<std::string> prepared_;
  Facts facts_;
};

// Runs `job` once on each of `count` new workers, in parallel, and returns their facts. If one
// throws, `should_stop` turns true for the others, and the exception is rethrown when all are done.
using Job = std::function<void(Worker& worker, const std::function<bool()>& should_stop)>;
Facts OnWorkers(int count, const Setup& setup, const Notify& notify, const Job& job);

}  // namespace branchsmith::pool
