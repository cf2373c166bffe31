#include "harness/worker/native/observers/rerun.h"

#include <memory>
#include <string_view>
#include <utility>

#include "oracles/errors/errors.h"
#include "oracles/tensors/undefined.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

// Two eager runs tend to find the same bytes in fresh memory. With other bytes in this one, what
// depends on them shows as a difference between the two.
at::CallbackHandle MarkFreshMemory() {
  const auto enter = [](const at::RecordFunction&) {
    return std::unique_ptr<at::ObserverContext>();
  };
  const auto leave = [](const at::RecordFunction& call, at::ObserverContext*) {
    const std::string_view name = call.name();
    if ((name != "aten::empty" && name != "aten::empty_strided") || call.outputs().empty()) return;
    const oracles::Unobserved unobserved;
    const at::Tensor& fresh = call.outputs().front().toTensor();
    if (oracles::ShadowMemory::Covers(fresh)) oracles::FillWithMark(fresh);
  };
  return at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave)
                                        .needsOutputs(true)
                                        .scopes({at::RecordScope::FUNCTION}));
}

}  // namespace

bool IsArray(const LiveSnapshot& live, std::size_t tensor) {
  return live.snapshot.tensors[tensor].storage < 0 && !live.tensors[tensor].storage().resizable();
}

Rerun::Rerun(const std::string& trace, const std::string& candidates,
             std::vector<oracles::Promises> promises, ShadowRun* shadow)
    : LockstepObserver(trace, std::move(promises)),
      candidates_(candidates),
      shadow_(shadow),
      candidate_(candidates_.Next<Candidate>()) {
  TraceReader ahead(candidates);
  bool has_other_inputs = false;
  while (const std::optional<Candidate> candidate = ahead.Next<Candidate>()) {
    has_other_inputs = has_other_inputs || !candidate->inputs.empty();
    if (candidate->NeedsJudging() || !candidate->inputs.empty()) last_judged_ = candidate->index;
    if (!candidate->NeedsBounds()) continue;
    candidate_events_.insert(candidate->index);
    if (!candidate->compiled.site.IsBackward()) continue;
    last_candidate_backward_ = candidate->index;
    candidate_backwards_.insert(candidate->index);
  }
  if (has_other_inputs) marking_ = MarkFreshMemory();
}

Rerun::~Rerun() {
  if (marking_ != 0) at::removeCallback(marking_);
}

bool Rerun::NeedsShadow() const {
  // A gradient's error comes from the forward calls too, and from what earlier hooks have kept.
  const bool precedes_gradient =
      has_separate_calls_ ? event_.site.IsCall() && candidate_backwards_.contains(index_ + 1)
                          : index_ < last_candidate_backward_;
  return shadow_ != nullptr && (precedes_gradient || candidate_events_.contains(index_));
}

oracles::Bound Rerun::BoundAt(const LiveSnapshot& after, int node) const {
  const at::Tensor& tensor = after.TensorAt(node);
  if (shadow_ == nullptr || !oracles::ShadowMemory::Covers(tensor)) return oracles::Exactly(tensor);
  return IsArray(after, after.snapshot.nodes[node].link) ? shadow_->BoundOfArray(tensor)
                                                         : shadow_->BoundInPrecision(tensor);
}

bool Rerun::HasConcluded() const {
  return !candidate_ || !judgement_.findings.empty() || !judgement_.inconclusive.empty() ||
         judgement_.parted_at >= 0 || judgement_.wanted.event >= 0;
}

void Rerun::Derail(const std::string& why, oracles::Halt halt) {
  if (index_ > last_judged_) return candidate_.reset();
  judgement_.GiveUp(why, halt);
}

void Rerun::CloseBounds(const LiveSnapshot& live) {
  if (shadow_ == nullptr) return;
  const bool has_backward = event_.site.IsCall() && index_ < last_candidate_backward_;
  for (const at::Tensor& tensor : live.tensors) {
    const bool may_be_saved = has_backward && !(tensor.is_leaf() && tensor.requires_grad());
    may_be_saved ? shadow_->memory().KeepForBackward(tensor) : shadow_->memory().Forget(tensor);
  }
}

void Rerun::Began(LiveSnapshot& before, Instructions& instructions) {
  const bool has_candidate = candidate_ && candidate_->index == index_;
  if (candidate_ && !InStep()) {
    Derail("run eagerly again, " + DescribeDetour(eager_.site, event_.site),
           oracles::Halt::kOutOfStep);
  } else if (has_candidate && !candidate_->inputs.empty()) {
    ConsiderInputs(before);
  }
  // A backward pass draws only to repeat what its forward call drew.
  const bool is_backward = event_.site.IsBackward();
  const bool draws_differ =
      is_backward ? forward_draws_differ_ : has_candidate && candidate_ && candidate_->draws_differ;
  forward_draws_differ_ = draws_differ || (forward_draws_differ_ && !follows_backward_);
  follows_backward_ = is_backward;
  has_other_draws_ = has_other_draws_ || draws_differ;
  if (shadow_ != nullptr)
    shadow_->BeginEvent(index_, is_backward, draws_differ, PromisesOf(event_.site).contract);
  takes_draws_ = draws_differ && shadow_ != nullptr && shadow_->supply().IsOn();
  if (takes_draws_) OfferDraws(has_candidate && candidate_);
  CloseBounds(before);
  std::vector<at::Tensor> arrays;
  for (std::size_t i = 0; i < before.tensors.size() && NeedsShadow(); ++i) {
    if (IsArray(before, i)) arrays.push_back(before.tensors[i]);
  }
  LockstepObserver::Began(before, instructions);
  for (const at::Tensor& array : arrays) shadow_->Share(array);
  instructions.stop = HasConcluded();
}

void Rerun::OfferDraws(bool has_candidate) {
  std::vector<DrawSupply::Offered> offered;
  for (const StoredDraw& draw : has_candidate ? candidate_->draws : std::vector<StoredDraw>())
    offered.push_back({draw.family, draw.dtype, draw.is_coarse, draw.quantiles.content,
                       candidates_.Load(draw.quantiles)});
  shadow_->supply().BeginEvent(std::move(offered), eager_.distinct_draws, event_.site.IsBackward());
}

void Rerun::Drew(const Draw& draw) {
  if (takes_draws_) shadow_->supply().Replace(draw);
}

void Rerun::Ended(LiveSnapshot& after, Instructions& instructions) {
  if (event_.raised.type != eager_.raised.type) {
    Derail("two eager runs of " + event_.site.name + " end differently: " + event_.raised.type +
               eager_.raised.type,
           oracles::Halt::kEagerRunsEndDifferently);
  }
  const oracles::Comparison with_eager = Compare(eager_.after, after.snapshot, same_start_);
  if (candidate_ && candidate_->index == index_) {
    Consider(with_eager, after);
    candidate_ = candidates_.Next<Candidate>();
  }
  instructions.stop = HasConcluded();
  if (instructions.stop) return;
  AlignAll(with_eager, after, instructions);
  CloseBounds(after);
}

}  // namespace branchsmith::worker
