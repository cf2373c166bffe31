#include "harness/worker/native/observers/judge.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "oracles/errors/errors.h"
#include "oracles/tensors/values.h"
#include "oracles/trace/wording.h"

namespace branchsmith::worker {
namespace {

using oracles::Aspect;
using oracles::Difference;
using oracles::Evidence;
using oracles::Halt;
using oracles::Reason;
using oracles::Snapshot;

constexpr std::size_t kShownChanges = 6;

std::string ShowStored(TraceReader& trace, const oracles::TensorInfo& info, std::int64_t element) {
  const at::Tensor values = trace.Load(info);
  if (!values.defined()) return "[...]";
  return oracles::ShowFrom(values, element < values.numel() ? element : 0);
}

std::string DescribeReason(Reason reason, double gap) {
  if (reason == Reason::kUndefined) return " depends on behaviour that torch leaves undefined";
  if (reason == Reason::kRandom)
    return " depends on random numbers that the backend draws its own way";
  if (reason == Reason::kNondeterministic) return " also differs between two eager runs";
  std::ostringstream text;
  text.precision(2);
  text << " differs by up to " << gap << ", which rounding can cause";
  return text.str();
}

}  // namespace

Judge::Judge(const std::string& trace, const std::string& candidates,
             std::vector<oracles::Promises> promises, ShadowRun* shadow)
    : LockstepObserver(trace, std::move(promises)),
      candidates_(candidates),
      shadow_(shadow),
      candidate_(candidates_.Next<Candidate>()) {
  TraceReader ahead(candidates);
  while (const std::optional<Candidate> candidate = ahead.Next<Candidate>()) {
    candidate_events_.insert(candidate->index);
    if (candidate->compiled.site.IsBackward()) last_candidate_backward_ = candidate->index;
  }
}

bool Judge::NeedsShadow() const {
  // A gradient's error comes from the forward calls too.
  const bool leads_to_candidate = event_.site.IsCall() && index_ < last_candidate_backward_;
  return shadow_ != nullptr && (leads_to_candidate || candidate_events_.contains(index_));
}

void Judge::Began(LiveSnapshot& before, Instructions& instructions) {
  if (shadow_ != nullptr) {
    shadow_->BeginEvent();
    for (const at::Tensor& tensor : before.tensors) shadow_->Forget(tensor);
  }
  LockstepObserver::Began(before, instructions);
  instructions.stop = !candidate_;
  if (candidate_ && !InStep()) {
    judgement_.GiveUp("run eagerly again, " + DescribeDetour(eager_.site, event_.site),
                      Halt::kOutOfStep);
    instructions.stop = true;
  }
}

void Judge::Ended(LiveSnapshot& after, Instructions& instructions) {
  if (event_.raised.type != eager_.raised.type) {
    judgement_.GiveUp("two eager runs of " + event_.site.name +
                          " end differently: " + event_.raised.type + eager_.raised.type,
                      Halt::kEagerRunsEndDifferently);
    instructions.stop = true;
    return;
  }
  const oracles::Comparison with_eager = Compare(eager_.after, after.snapshot, same_start_);
  if (candidate_ && candidate_->index == index_) {
    JudgeCandidate(with_eager, after);
    candidate_ = candidates_.Next<Candidate>();
  }
  if (event_.site.IsBackward()) stream_differs_ = false;
  last_call_[event_.site.name] = std::move(eager_.before);
  instructions.stop = !candidate_ || !judgement_.findings.empty() ||
                      !judgement_.inconclusive.empty() || judgement_.parted_at >= 0;
  if (instructions.stop) return;
  AlignAll(with_eager, after, instructions);
  for (const at::Tensor& tensor : after.tensors) {
    // The backward pass still needs the errors of what the forward call saved.
    if (shadow_ != nullptr && tensor.is_leaf()) shadow_->Forget(tensor);
  }
}

bool Judge::MayRedraw() const {
  const oracles::Promises promises = PromisesOf(candidate_->compiled.site);
  // The same numbers land on other elements when they fill a tensor of another layout, and
  // Inductor chooses its own layouts.
  const bool may_reorder =
      promises.has_own_generator || (shadow_ != nullptr && shadow_->has_strided_draw());
  return !promises.is_exact && (stream_differs_ || may_reorder);
}

void Judge::JudgeCandidate(const oracles::Comparison& with_eager, const LiveSnapshot& after) {
  stream_differs_ =
      stream_differs_ || candidate_->compiled.streams.front() != eager_.streams.front();
  std::vector<Evidence> real;
  for (const Difference& difference : candidate_->differences) {
    const Assessment assessment = Assess(difference, with_eager, after);
    if (assessment.reason != Reason::kNone) {
      Explain(
          assessment.reason, "",
          eager_.after.Path(difference.left) + DescribeReason(assessment.reason, assessment.gap));
      continue;
    }
    if (!judgement_.inconclusive.empty()) return;
    real.push_back(ToEvidence(difference, assessment));
    if (real.size() == kShownChanges) break;
  }
  for (const Evidence& evidence : candidate_->claims) {
    if (evidence.symptom == oracles::Symptom::kRandomState && event_.streams != eager_.streams) {
      Explain(Reason::kNondeterministic, "",
              evidence.path + DescribeReason(Reason::kNondeterministic, 0));
    } else {
      real.push_back(evidence);
    }
  }
  if (real.empty()) return;

  const Reason unstable_decision =
      shadow_ != nullptr ? shadow_->unstable_decision() : Reason::kNone;
  if (unstable_decision != Reason::kNone &&
      (unstable_decision != Reason::kRandom || (MayRedraw() && stream_differs_))) {
    Explain(unstable_decision, oracles::kUnsteadyDecision,
            event_.site.name + " makes a decision that can go either way");
    judgement_.parted_at = index_;
  } else if (const std::string path = FindInitialDifference(); !path.empty()) {
    judgement_.GiveUp("the sides reach " + event_.site.name + " with different " + path,
                      Halt::kOutOfStep);
  } else {
    for (Evidence& evidence : real) Report(std::move(evidence));
  }
}

Judge::Assessment Judge::Assess(const Difference& difference, const oracles::Comparison& with_eager,
                                const LiveSnapshot& after) {
  const int node = eager_.after.Resolve(difference.left);
  const int mine = with_eager.partner[node];
  const bool varies_in_eager =
      std::ranges::any_of(with_eager.differences, [&](const Difference& other) {
        return eager_.after.Resolve(other.left) == node &&
               (other.aspect != Aspect::kValues || difference.aspect != Aspect::kValues) &&
               (other.aspect == difference.aspect || other.aspect <= Aspect::kShape);
      });
  if (difference.aspect == Aspect::kFloat && shadow_ != nullptr) {
    const double eager = NumberIn(eager_.after.nodes[node]);
    const double gap =
        std::abs(eager - NumberIn(candidate_->compiled.after.nodes[difference.right]));
    const bool is_nondeterministic =
        varies_in_eager && mine >= 0 &&
        std::abs(eager - NumberIn(after.snapshot.nodes[mine])) > gap / 2;
    if (is_nondeterministic) return {Reason::kNondeterministic};
    if (gap > 0 && gap <= shadow_->FloatTolerance(std::abs(eager)))
      return {Reason::kRounding, 0, gap};
    if (!varies_in_eager && mine >= 0) return {Reason::kNone, 0, gap};
  }
  if (varies_in_eager || mine < 0) return {Reason::kNondeterministic};
  return difference.aspect == Aspect::kValues ? AssessValues(difference, mine, after)
                                              : Assessment{};
}

Judge::Assessment Judge::AssessValues(const Difference& difference, int mine,
                                      const LiveSnapshot& after) {
  const at::Tensor eager = trace_.Load(eager_.after.TensorAt(difference.left));
  const at::Tensor compiled =
      candidates_.Load(candidate_->compiled.after.TensorAt(difference.right));
  const at::Tensor& rerun = after.TensorAt(mine);
  const bool is_repeatable =
      after.snapshot.TensorAt(mine).content == eager_.after.TensorAt(difference.left).content;
  if (!compiled.defined() || (!eager.defined() && !is_repeatable)) {
    judgement_.inconclusive = eager_.after.Path(difference.left) +
                              " differs, but its eager values were too large to be recorded";
    return {};
  }
  const at::Tensor reference = eager.defined() ? eager : oracles::Packed(rerun);
  if (is_repeatable && oracles::HowClose(reference, compiled) == oracles::Closeness::kSignOfZero) {
    return {};
  }
  const bool is_tracked = shadow_ != nullptr && after.snapshot.TensorAt(mine).storage >= 0;
  oracles::Alternatives alternatives =
      is_tracked ? shadow_->AlternativesOf(rerun) : oracles::Alternatives{.rerun = rerun};
  if (!MayRedraw()) alternatives.redrawn = at::Tensor();
  alternatives.stream_differs = stream_differs_;
  const oracles::NumericVerdict verdict = oracles::JudgeValues(reference, compiled, alternatives);
  if (verdict.reason == Reason::kRandom) stream_differs_ = true;
  return {verdict.reason, verdict.element, verdict.gap};
}

std::string Judge::FindInitialDifference() const {
  // What differs in this run too, such as a time stamp, has just been shown not to matter.
  for (const std::string& path : candidate_->uneven_start) {
    const auto is_at = [&](const Difference& own) { return eager_.before.Path(own.left) == path; };
    if (std::ranges::none_of(initial_differences_, is_at)) return path;
  }
  return {};
}

Evidence Judge::ToEvidence(const Difference& difference, const Assessment& assessment) {
  const Snapshot& compiled = candidate_->compiled.after;
  Evidence evidence = oracles::Describe(
      difference, eager_.after, compiled, eager_.before, [&](const oracles::TensorInfo& info) {
        const auto is_it = [&](const oracles::TensorInfo& other) { return &other == &info; };
        return ShowStored(std::ranges::any_of(compiled.tensors, is_it) ? candidates_ : trace_, info,
                          assessment.element);
      });
  evidence.probe.tolerance = std::isfinite(assessment.gap) ? assessment.gap / 2 : 0;
  int root = difference.left;
  while (eager_.after.nodes[root].parent >= 0) root = eager_.after.nodes[root].parent;
  leaves_.Locate(eager_.after.nodes[root].label, evidence.probe.watch_event, evidence.probe.watch);
  return evidence;
}

void Judge::Report(Evidence evidence) {
  if (std::ranges::count(judgement_.findings, evidence.oracle, &Evidence::oracle) > 0) return;
  evidence.event = index_;
  evidence.site = candidate_->compiled.site;
  const Snapshot& start = eager_.before;
  const auto show = [&](const oracles::TensorInfo& info) { return ShowStored(trace_, info, 0); };
  for (int root = 0; root < start.root_count; ++root) {
    if (start.nodes[root].region != oracles::Region::kArgument) continue;
    evidence.inputs.push_back(start.nodes[root].label + " = " + oracles::Render(start, root, show));
  }
  if (const auto last = last_call_.find(event_.site.name); last != last_call_.end()) {
    for (const Difference& change : Compare(last->second, start, false).differences) {
      if (change.aspect == Aspect::kValues || evidence.changes.size() == kShownChanges) continue;
      const Evidence words = oracles::Describe(change, last->second, start, start, show);
      evidence.changes.push_back(words.path + ": " + words.eager + " -> " + words.compiled);
    }
  }
  judgement_.findings.push_back(std::move(evidence));
}

}  // namespace branchsmith::worker
