#include "harness/worker/native/observers/comparer.h"

#include <ATen/ops/full.h>
#include <c10/util/hash.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "harness/worker/native/snapshots/value_hashes.h"
#include "oracles/errors/errors.h"
#include "oracles/oracle.h"
#include "oracles/tensors/numeric.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

using oracles::Aspect;
using oracles::Difference;
using oracles::Halt;
using oracles::Kind;
using oracles::Reason;
using oracles::Snapshot;

// Enough to show a value next to a difference of another kind.
constexpr std::size_t kAlwaysStoredBytes = 4096;
constexpr int kMeasuredCalls = 3;
constexpr std::size_t kMeasuredShapes = 8;

auto Summary(const Snapshot& snapshot, int index) {
  const oracles::Node& node = snapshot.nodes[index];
  return std::tuple(node.type, node.text, node.child_count,
                    node.kind == Kind::kTensor ? snapshot.TensorAt(index).content : 0);
}

double RelativeGap(const oracles::Node& eager, const oracles::Node& compiled) {
  return std::abs(NumberIn(eager) - NumberIn(compiled)) / std::abs(NumberIn(eager));
}

}  // namespace

Comparer::Comparer(const std::string& trace, const std::string& candidates,
                   std::vector<oracles::Promises> promises, ComparerSettings settings)
    : LockstepObserver(trace, std::move(promises)), candidates_(candidates), settings_(settings) {
  aligns_zero_gradients_ = settings.aligns_zero_gradients;
}

void Comparer::Began(LiveSnapshot& before, Instructions& instructions) {
  expiry_.Hide(eager_.before);
  inputs_.clear();
  drawn_.clear();
  LockstepObserver::Began(before, instructions);
  if (const std::string read = expiry_.FindRead(eager_.used); !read.empty()) {
    judgement_.inconclusive =
        "a result of a CUDA graph is read after the next replay: " + read + " needs a clone()";
    instructions.stop = true;
    return;
  }
  if (eager_.site.IsBackward() && has_lost_gradients_)
    return Decline("it is for inference only, and the script runs a backward pass", instructions);
  // An early end may be an error, which is known only once the event is over.
  if (!InStep() && !event_.site.IsEnd()) {
    judgement_.GiveUp("compiled, " + oracles::DescribeDetour(eager_.site, event_.site),
                      Halt::kOutOfStep);
    instructions.stop = true;
  }
}

void Comparer::Decline(const std::string& why, Instructions& instructions) {
  judgement_.GiveUp("the backend's contract rules this out: " + why, Halt::kDeclined);
  judgement_.declined = why;
  instructions.stop = true;
}

void Comparer::SeeInput(const Difference& difference, LiveSnapshot& before) {
  if (difference.aspect == Aspect::kValues) {
    const int link = before.snapshot.nodes[difference.right].link;
    candidates_.Store(before.tensors[link], before.snapshot.tensors[link]);
  }
  if (difference.aspect == Aspect::kValues || difference.aspect == Aspect::kFloat)
    inputs_.push_back(difference);
}

void Comparer::Drew(const Draw& draw) {
  if (settings_.pinned_quantile > 0) {
    if (draw.distribution.family == oracles::Family::kPermutation) return;
    const at::Tensor quantiles =
        at::full(draw.filled.sizes(), settings_.pinned_quantile, at::kDouble);
    oracles::Overwrite(draw.filled,
                       draw.distribution.Values(quantiles).to(draw.filled.scalar_type()));
  }
  if (!drawn_.empty() && drawn_.back().origin == draw.origin) return;
  const auto later = std::ranges::find_if(drawn_, [&](const Draw& other) {
    return other.seeding == draw.seeding && other.site > draw.site;
  });
  drawn_.insert(later, draw)->filled = draw.filled.clone();
}

void Comparer::StoreDraws(Candidate& candidate) {
  for (const auto& [distribution, filled, state, origin, seeding, site] : drawn_) {
    const at::Tensor quantiles =
        settings_.pinned_quantile > 0 && distribution.family == oracles::Family::kMask
            ? at::full(filled.sizes(), settings_.pinned_quantile, at::kDouble)
            : distribution.Quantiles(oracles::Packed(filled).to(at::kDouble));
    oracles::TensorInfo info = oracles::InfoOf(quantiles);
    info.content = HashValues(quantiles);
    candidates_.Store(quantiles, info);
    if (info.blob >= 0)
      candidate.draws.push_back(
          {distribution.family, filled.scalar_type(), distribution.IsCoarse(), info});
    judgement_.has_other_draws = true;
  }
}

// Bounding a call costs several times as much as making it, so only the first of a kind are.
bool Comparer::IsMeasured() {
  if (!settings_.measures || event_.site.IsEnd()) return false;
  std::size_t shapes = 0;
  for (const oracles::Node& node : eager_.after.nodes) {
    if (node.kind != Kind::kTensor || node.region > oracles::Region::kArgument) continue;
    const oracles::TensorInfo& info = eager_.after.tensors[node.link];
    shapes = c10::get_hash(shapes, info.sizes, info.scalar_type);
  }
  auto& calls = measured_[event_.site.name];
  return (calls.size() < kMeasuredShapes || calls.contains(shapes)) &&
         calls[shapes]++ < kMeasuredCalls;
}

void Comparer::Ended(LiveSnapshot& after, Instructions& instructions) {
  Candidate candidate{.index = index_, .inputs = inputs_};
  const bool has_lost_write = std::exchange(has_lost_write_, false);
  if (!InStep()) {
    if (event_.raised.type.empty()) {
      judgement_.GiveUp("compiled, " + oracles::DescribeDetour(eager_.site, event_.site),
                        Halt::kOutOfStep);
    } else {
      candidate.claims.push_back(oracles::DescribeEarlyEnd(eager_.site, event_.raised));
      Record(std::move(candidate), after);
    }
    return;
  }
  for (const int node : after.invalidated) {
    if (after.snapshot.nodes[node].region != oracles::Region::kResult) continue;
    judgement_.inconclusive = "torch refuses to read " + after.snapshot.Path(node) + " of " +
                              event_.site.name + ", whose memory has been taken back";
    instructions.stop = true;
    return;
  }
  const oracles::Comparison comparison = CompareUnexpired(after);
  NoteUnmatched(comparison, eager_.after);
  if (CompareErrors(candidate, !comparison.differences.empty(), instructions)) {
    const oracles::Contract contract = PromisesOf(event_.site).contract;
    const bool follows_lost_write =
        has_lost_write && std::ranges::all_of(comparison.differences, [&](const Difference& each) {
          return after.snapshot.nodes[each.right].region == oracles::Region::kResult;
        });
    for (const Difference& difference : comparison.differences) {
      if ((follows_lost_write && difference.aspect == Aspect::kValues) ||
          (!contract.writes_inputs && IsUnwritten(difference, event_.before, after.snapshot) &&
           !WasThereBefore(difference, after)))
        return Decline("it does not write to its inputs", instructions);
      if (const char* clause = ClauseAllowing(difference, contract, eager_.after, after.snapshot)) {
        Explain(Reason::kContract, clause,
                eager_.after.Path(difference.left) + " differs as the contract allows");
        has_lost_gradients_ = has_lost_gradients_ || difference.aspect == Aspect::kRequiresGrad;
        continue;
      }
      if (WasThereBefore(difference, after) || IsHarmless(difference, after)) continue;
      if (settings_.ignores_strides && difference.aspect == Aspect::kStrides) continue;
      candidate.differences.push_back(difference);
    }
    AskOracles(candidate, after);
  }
  judgement_.has_drawn =
      judgement_.has_drawn || !eager_.draws.empty() || !eager_.streams[0].empty();
  if (PromisesOf(event_.site).has_own_generator && !eager_.streams.front().empty()) {
    Explain(Reason::kRandom, oracles::kOwnGenerator,
            "the backend has its own random generator; Inductor was set to draw from eager's");
  }
  const bool has_drawn = !eager_.draws.empty() || !eager_.streams.front().empty();
  const bool has_same_draws =
      PromisesOf(event_.site).is_exact || event_.site.asks_for_eagers_draws ||
      (eager_.streams.front() == event_.streams.front() && HasDrawsOf(event_.draws, eager_.draws));
  candidate.draws_differ = has_drawn && (!has_same_draws || settings_.pinned_quantile > 0);
  if (candidate.draws_differ) StoreDraws(candidate);
  if (event_.site.IsBackward() ? std::exchange(has_other_draws_, false) : candidate.draws_differ)
    AddEqualTensors(candidate, comparison);
  has_other_draws_ = has_other_draws_ || (candidate.draws_differ && event_.site.IsCall());
  candidate.is_measured = IsMeasured() || (settings_.measures && candidate.NeedsJudging());
  if (event_.site.IsCall()) judgement_.CountCall(event_.site.name);
  if (candidate.NeedsBounds() || !candidate.inputs.empty()) Record(std::move(candidate), after);
  AlignAll(comparison, after, instructions);
}

// After other draws, a tensor that equals eager's may be the wrong one.
void Comparer::AddEqualTensors(Candidate& candidate, const oracles::Comparison& comparison) const {
  using oracles::Region;
  for (int node = 0; node < std::ssize(eager_.after.nodes); ++node) {
    const oracles::Node& at = eager_.after.nodes[node];
    if (at.kind != Kind::kTensor) continue;
    const bool is_computed =
        event_.site.IsBackward()
            ? at.region == Region::kGradient
            : at.region == Region::kResult ||
                  std::ranges::count(eager_.before.tensors, eager_.after.TensorAt(node).content,
                                     &oracles::TensorInfo::content) == 0;
    if (!is_computed || comparison.partner[node] < 0 ||
        std::ranges::count(comparison.differences, node, &Difference::left) > 0) {
      continue;
    }
    candidate.differences.push_back({Aspect::kValues, node, comparison.partner[node]});
  }
}

void Comparer::AskOracles(Candidate& candidate, LiveSnapshot& after) {
  std::swap(event_.after, after.snapshot);
  candidate.claims =
      oracles::JudgeEvent({eager_, event_, PromisesOf(event_.site), settings_.is_marked});
  std::swap(event_.after, after.snapshot);
  const bool is_stream_reported =
      std::ranges::count(candidate.claims, oracles::Symptom::kRandomState,
                         &oracles::Evidence::symptom) > 0;
  if (eager_.streams != event_.streams && !is_stream_reported)
    Explain(Reason::kRandom, "stream", "the backend draws another amount of random numbers");
}

oracles::Comparison Comparer::CompareUnexpired(const LiveSnapshot& after) {
  expiry_.Expire(expired_);
  HideExpired();
  oracles::Comparison comparison = Compare(eager_.after, after.snapshot, same_start_);
  // Only Inductor's CUDA graphs report which results expire. Another backend may reuse a result's
  // memory if it has been seen to invalidate results; otherwise reuse is a bug.
  backend_invalidates_ =
      backend_invalidates_ || earlier_.has_seen_invalidation() || !after.invalidated.empty();
  backend_reports_ = backend_reports_ || !expired_.empty();
  if (backend_invalidates_ && !backend_reports_ &&
      expiry_.Expire(expiry_.HandedOutAgain(eager_.after, after.snapshot, comparison))) {
    HideExpired();
    comparison = Compare(eager_.after, after.snapshot, same_start_);
  }
  expiry_.Pair(eager_.after, after.snapshot, comparison, event_.site.call);
  return comparison;
}

void Comparer::HideExpired() {
  const bool in_state = expiry_.Hide(eager_.after);
  if (expiry_.Hide(eager_.earlier) || in_state) {
    Explain(Reason::kDocumented, "cuda-graphs",
            "a CUDA graph has taken back the memory of a result that is no longer read");
  }
}

bool Comparer::CompareErrors(Candidate& candidate, bool state_differs, Instructions& instructions) {
  using oracles::ErrorMatch;
  // A script that fails eagerly outside its calls is invalid, whatever it does when compiled.
  if (event_.site.IsEnd() && !eager_.raised.type.empty()) return false;
  const oracles::Raised& raised = event_.raised;
  const ErrorMatch match = oracles::MatchErrors(eager_.raised, raised);
  const bool while_tracing = raised.origin == oracles::Origin::kWrapped;
  if (match == ErrorMatch::kSame && !(while_tracing && state_differs)) return true;
  instructions.stop = true;
  if (match == ErrorMatch::kNotCompared) {
    const bool is_declined = raised.origin == oracles::Origin::kDeclined;
    judgement_.GiveUp(oracles::WhyNotCompared(raised),
                      is_declined ? Halt::kDeclined : Halt::kOther);
    judgement_.declined = raised.cause_message;
  } else if (match == ErrorMatch::kDifferent) {
    candidate.claims.push_back(oracles::DescribeErrors(event_.site, eager_.raised, raised));
  } else {
    Explain(
        Reason::kDocumented, oracles::kWrappedError,
        "the program's " + eager_.raised.type + " is raised by the compiler, as " + raised.type);
    instructions.stop = state_differs || match == ErrorMatch::kReplaced;
    if (instructions.stop) judgement_.parted_at = index_;
  }
  return false;
}

bool Comparer::WasThereBefore(const Difference& difference, const LiveSnapshot& after) const {
  return std::ranges::any_of(initial_differences_, [&](const Difference& old) {
    return old.aspect == difference.aspect &&
           Summary(eager_.before, old.left) == Summary(eager_.after, difference.left) &&
           Summary(event_.before, old.right) == Summary(after.snapshot, difference.right) &&
           eager_.before.Path(old.left) == eager_.after.Path(difference.left);
  });
}

bool Comparer::IsHarmless(const Difference& difference, const LiveSnapshot& after) {
  const auto path = [&] { return eager_.after.Path(difference.left); };
  switch (difference.aspect) {
    case Aspect::kValues:
      return HasHarmlessValues(difference, after);
    case Aspect::kType:
      if (!IsZeroAgainstNone(difference, eager_.after, after)) return false;
      Explain(Reason::kDocumented, oracles::kZeroGradient,
              path() + " is None on one side and all zeros on the other");
      return true;
    case Aspect::kFreeStrides:
      Explain(Reason::kLayout, "",
              path() + " differs only in strides that no operation depends on");
      return true;
    case Aspect::kInnerStrides:
      Explain(Reason::kLayout, "inner",
              path() + " has other strides, inside the object that keeps it");
      return true;
    case Aspect::kStrides:
      if (!same_layouts_)
        Explain(Reason::kLayout, "inner", path() + " follows an input's other strides");
      return !same_layouts_;
    case Aspect::kFloat:
      if (RelativeGap(eager_.after.nodes[difference.left],
                      after.snapshot.nodes[difference.right]) <=
          8 * std::numeric_limits<double>::epsilon()) {
        Explain(Reason::kRounding, "", path() + " differs in the last bits");
        return true;
      }
      return false;
    default:
      return false;
  }
}

bool Comparer::HasHarmlessValues(const Difference& difference, const LiveSnapshot& after) {
  using oracles::Closeness;
  const at::Tensor eager = trace_.Load(eager_.after.TensorAt(difference.left));
  if (!eager.defined()) return false;
  const Closeness closeness = oracles::HowClose(eager, after.TensorAt(difference.right));
  const std::string path = eager_.after.Path(difference.left);
  if (closeness == Closeness::kLastBits)
    Explain(Reason::kRounding, "", path + " differs in the last bits");
  if (closeness != Closeness::kSignOfZero) return closeness != Closeness::kFar;
  // A backend that runs eager's own kernels has no reason to change the sign.
  if (PromisesOf(event_.site).is_exact) return false;
  Explain(Reason::kRounding, "", path + " differs in the sign of a zero");
  return true;
}

void Comparer::Record(Candidate candidate, LiveSnapshot& after) {
  for (const Difference& difference : candidate.differences) {
    if (difference.aspect != Aspect::kValues) continue;
    const int link = after.snapshot.nodes[difference.right].link;
    candidates_.Store(after.tensors[link], after.snapshot.tensors[link]);
  }
  for (std::size_t i = 0; i < after.tensors.size(); ++i) {
    if (after.tensors[i].nbytes() > kAlwaysStoredBytes) continue;
    candidates_.Store(after.tensors[i], after.snapshot.tensors[i]);
  }
  for (const Difference& old : initial_differences_) {
    // A float that rounding moved and that sits in a tuple is no reason to give up on a call.
    const bool is_slight =
        old.aspect == Aspect::kFloat &&
        RelativeGap(eager_.before.nodes[old.left], event_.before.nodes[old.right]) < 1e-2;
    if (!is_slight && old.aspect != Aspect::kValues)
      candidate.uneven_start.push_back(eager_.before.Path(old.left));
  }
  candidate.compiled = {.site = event_.site, .after = after.snapshot, .streams = event_.streams};
  if (!candidate.inputs.empty()) candidate.compiled.before = event_.before;
  candidates_.Append(candidate);
  if (candidate.NeedsJudging() || !candidate.inputs.empty()) ++judgement_.candidates;
}

}  // namespace branchsmith::worker
