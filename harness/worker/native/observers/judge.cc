#include "harness/worker/native/observers/judge.h"

#include <ATen/ops/scalar_tensor.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "oracles/tensors/fairness.h"
#include "oracles/tensors/values.h"
#include "oracles/trace/wording.h"

namespace branchsmith::worker {
namespace {

using oracles::Aspect;
using oracles::Difference;
using oracles::Evidence;
using oracles::Halt;
using oracles::Moment;
using oracles::Reason;
using oracles::Snapshot;
using Outcome = Assessment::Outcome;

constexpr std::size_t kShownChanges = 6;

std::string ShowStored(TraceReader& trace, const oracles::TensorInfo& info, std::int64_t element) {
  const at::Tensor values = trace.Load(info);
  if (!values.defined()) return "[...]";
  return oracles::ShowFrom(values, element < values.numel() ? element : 0);
}

// Empty where the bound's center is no better a value than eager's.
std::string BesideFloat64(const oracles::Reference& reference, const at::Tensor& compiled,
                          std::int64_t element) {
  const oracles::Bound& bound = reference.bound;
  if (!oracles::Rounds(compiled) || !bound.center.defined() || !bound.choices.empty() ||
      bound.center.numel() != compiled.numel() || bound.history.reason != Reason::kRounding)
    return "";
  const auto show = [&](const at::Tensor& all) {
    return oracles::ShowFrom(all.reshape({-1})[element], 0);
  };
  return "element " + std::to_string(element) + " is " + show(bound.center) + " in float64, " +
         show(reference.eager) + " in eager mode and " + show(compiled) + " when compiled";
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

// A Python float as a tensor, or a tensor's stored values. Undefined if there are none.
at::Tensor NumbersAt(TraceReader& trace, const Snapshot& snapshot, int node) {
  if (snapshot.nodes[node].kind == oracles::Kind::kTensor)
    return trace.Load(snapshot.TensorAt(node));
  return at::scalar_tensor(NumberIn(snapshot.nodes[node]), at::kDouble);
}

std::vector<at::Tensor> StoredArguments(TraceReader& trace, const Snapshot& snapshot) {
  std::vector<at::Tensor> tensors;
  for (int node = 0; node < std::ssize(snapshot.nodes); ++node) {
    const oracles::Node& each = snapshot.nodes[node];
    if (each.kind != oracles::Kind::kTensor || each.region != oracles::Region::kArgument) continue;
    if (at::Tensor values = trace.Load(snapshot.TensorAt(node)); values.defined())
      tensors.push_back(std::move(values));
  }
  return tensors;
}

// Whether the two eager runs differ at the node in more than the numbers that it holds.
bool VariesInForm(const Difference& difference, const Snapshot& eager,
                  const oracles::Comparison& with_eager) {
  const int node = eager.Resolve(difference.left);
  return with_eager.partner[node] < 0 ||
         std::ranges::any_of(
             with_eager.differences,
             [&](const Difference& other) {
               const bool is_both_numbers =
                   IsAboutNumbers(other.aspect) && IsAboutNumbers(difference.aspect);
               return eager.Resolve(other.left) == node && !is_both_numbers &&
                      (other.aspect == difference.aspect || other.aspect <= Aspect::kShape);
             });
}

}  // namespace

Judge::Judge(const std::string& trace, const std::string& candidates,
             std::vector<oracles::Promises> promises, ShadowRun* shadow, JudgeSettings settings)
    : Rerun(trace, candidates, std::move(promises), shadow), settings_(std::move(settings)) {
  for (const std::string& path : settings_.nudged_files) {
    NudgedFile& file = nudged_.emplace_back(NudgedFile{TraceReader(path)});
    file.event = file.reader.Next<NudgedEvent>();
  }
}

void Judge::Began(LiveSnapshot& before, Instructions& instructions) {
  if (this_call_) last_call_[this_call_->first] = std::move(this_call_->second);
  this_call_.emplace(event_.site.name, eager_.before);
  if (event_.site.IsCall()) latest_function_ = event_.site.name;
  if (was_backward_ && event_.site.IsCall()) first_forward_ = index_;
  if (event_.site.IsCall()) has_matched_draws_ = false;
  was_backward_ = event_.site.IsBackward();
  for (NudgedFile& file : nudged_) {
    while (file.event && file.event->index < index_) file.event = file.reader.Next<NudgedEvent>();
  }
  Rerun::Began(before, instructions);
}

Decisions Judge::decisions() const {
  return shadow_ != nullptr ? shadow_->escapes().decisions() : Decisions();
}

void Judge::ConsiderInputs(const LiveSnapshot& before) {
  const oracles::Comparison with_eager = Compare(eager_.before, before.snapshot, false);
  for (const Difference& difference : candidate_->inputs) {
    const std::string path = eager_.before.Path(difference.left);
    const auto explain = [&](Reason reason, const char* why) {
      Explain(reason, oracles::kAlignedInputs, path + why + ", and was given its eager value");
    };
    if (settings_.has_threads || VariesInForm(difference, eager_.before, with_eager)) {
      explain(Reason::kNondeterministic, " differs from run to run");
      continue;
    }
    const int mine = with_eager.partner[eager_.before.Resolve(difference.left)];
    const at::Tensor rerun = difference.aspect == Aspect::kValues
                                 ? oracles::Packed(before.TensorAt(mine))
                                 : NumbersAt(trace_, before.snapshot, mine);
    const at::Tensor stored = NumbersAt(trace_, eager_.before, difference.left);
    const at::Tensor compiled =
        NumbersAt(candidates_, candidate_->compiled.before, difference.right);
    if (!compiled.defined() ||
        (!stored.defined() && before.snapshot.TensorAt(mine).content !=
                                  eager_.before.TensorAt(difference.left).content)) {
      return judgement_.GiveUp("the sides reach " + event_.site.name + " with different " + path +
                               ", which was too large to be recorded");
    }
    const at::Tensor eager = stored.defined() ? stored : rerun;
    const Assessment assessment =
        AssessValues({eager, rerun, oracles::Exactly(rerun)}, compiled, {}, {});
    // What happened to it between the events was not followed, so it has no bound.
    const bool may_have_rounded = index_ > 0 && !PromisesOf(candidate_->compiled.site).is_exact;
    if (assessment.reason == Reason::kNondeterministic ||
        assessment.outcome == Outcome::kDoubtful) {
      explain(Reason::kNondeterministic, " differs between two eager runs");
    } else if (assessment.outcome == Outcome::kHarmless ||
               ((may_have_rounded || has_rounded_) && oracles::IsRoughlyEqual(eager, compiled))) {
      explain(Reason::kRounding, " differed slightly before the call");
    } else if (has_other_draws_) {
      return judgement_.GiveUp("after drawing other random numbers, the sides reach " +
                                   event_.site.name + " with different " + path,
                               Halt::kOutOfStep);
    } else {
      return Report(ToEvidence(difference, assessment, Moment::kBefore));
    }
  }
}

void Judge::Consider(const oracles::Comparison& with_eager, const LiveSnapshot& after) {
  if (!judgement_.inconclusive.empty()) return;
  Findings tally;
  JudgeDifferences(with_eager, after, tally);
  JudgeClaims(tally);
  if (takes_draws_ && has_matched_draws_ && tally.wrong.empty() &&
      !shadow_->supply().flaw().empty()) {
    judgement_.is_reading_proven = true;
    return Report({.oracle = "outputs",
                   .title = shadow_->supply().flaw(),
                   .path = "the random numbers",
                   .eager = "are drawn as asked",
                   .compiled = "are not"});
  }
  if (const std::size_t count = tally.unbounded.size(); count > 0) {
    const std::string others =
        count > 1 ? " and of " + std::to_string(count - 1) + " more tensors" : "";
    NoteOmission("the values of " + tally.unbounded.front() + others + ", which could be anything");
  }
  if (shadow_ != nullptr) {
    for (const std::string& name : shadow_->TakeUnbounded())
      NoteOmission("what depends on " + name + ", whose rounding could not be bounded");
    if (tally.wrong.empty()) Measure(with_eager, after);
    for (const auto& [draw, possible] : std::exchange(settled_, {}))
      shadow_->memory().Settle(draw, possible);
  }
  if (judgement_.inconclusive.empty()) Conclude(std::move(tally));
}

void Judge::JudgeDifferences(const oracles::Comparison& with_eager, const LiveSnapshot& after,
                             Findings& tally) {
  const std::vector<Difference>& differences = candidate_->differences;
  for (std::size_t place = 0; place < differences.size() && tally.wrong.size() < kShownChanges;
       ++place) {
    const Difference& difference = differences[place];
    if (difference.aspect == Aspect::kStrides && !tally.wrong.empty()) continue;
    const Assessment assessment = Assess(place, with_eager, after);
    if (!judgement_.inconclusive.empty()) return;
    const std::string path = eager_.after.Path(difference.left);
    switch (assessment.outcome) {
      case Outcome::kWrong:
        tally.wrong.push_back(ToEvidence(difference, assessment, Moment::kAfter));
        break;
      case Outcome::kDoubtful:
        tally.doubt = path + " differs, but no more than two eager runs do in other elements";
        break;
      case Outcome::kUnsettled:
        tally.unsettled = assessment.reason;
        break;
      case Outcome::kFlipped:
        tally.is_unaligned = true;
        Explain(assessment.reason, oracles::kUnsteadyDecision,
                path + " follows a decision that can go either way");
        break;
      case Outcome::kHarmless:
        if (IsSameTensor(difference)) break;
        if (takes_draws_ && assessment.has_bounded_element &&
            assessment.reason != Reason::kRandom) {
          Explain(Reason::kRandom, "taken",
                  path + " agrees once eager has the backend's random numbers");
        } else
          Explain(assessment.reason, "", path + DescribeReason(assessment.reason, assessment.gap));
        has_rounded_ = true;
        tally.is_unaligned |=
            difference.aspect != Aspect::kValues && assessment.reason != Reason::kNondeterministic;
        if (assessment.has_bounded_element || assessment.reason == Reason::kUndefined) break;
        tally.unbounded.push_back(path);
        tally.unbounded_results +=
            int{eager_.after.nodes[difference.left].region == oracles::Region::kResult};
    }
  }
}

bool Judge::IsSameTensor(const Difference& difference) const {
  return difference.aspect == Aspect::kValues &&
         eager_.after.TensorAt(difference.left).content ==
             candidate_->compiled.after.TensorAt(difference.right).content;
}

void Judge::JudgeClaims(Findings& tally) {
  const Decisions made = decisions();
  for (const Evidence& claim : candidate_->claims) {
    const bool is_random_state = claim.symptom == oracles::Symptom::kRandomState;
    const bool may_follow = std::ranges::any_of(nudged_, [&](const NudgedFile& file) {
      if (!file.event || file.event->index != index_) return false;
      return claim.IsError() ? file.event->raised != eager_.raised.type : file.event->is_flipped;
    });
    if (is_random_state && event_.streams != eager_.streams) {
      Explain(Reason::kNondeterministic, "",
              claim.path + DescribeReason(Reason::kNondeterministic, 0));
    } else if (may_follow || made.has_unflipped) {
      tally.unsettled = made.count > 0 ? made.reason : Reason::kRounding;
    } else {
      tally.wrong.push_back(claim);
    }
  }
}

void Judge::Conclude(Findings tally) {
  const oracles::UncomparedCall call{index_, event_.site.name};
  if (!tally.wrong.empty()) {
    if (AskForNudges()) return;
    if (const std::string path = FindInitialDifference(); !path.empty()) {
      return judgement_.GiveUp("the sides reach " + event_.site.name + " with different " + path,
                               Halt::kOutOfStep);
    }
    // Among several draws of one call, some may be paired rightly and others not.
    judgement_.is_reading_proven =
        has_matched_draws_ && (event_.site.IsBackward() || shadow_->supply().used() == 1);
    // An oracle reports one difference, and other strides must not hide a wrong value.
    std::ranges::stable_partition(tally.wrong, [](const Evidence& each) {
      return each.symptom != oracles::Symptom::kStrides;
    });
    for (Evidence& evidence : tally.wrong) Report(std::move(evidence));
  } else if (!tally.doubt.empty()) {
    if (!AskForNudges()) judgement_.GiveUp(tally.doubt);
  } else if (tally.unsettled != Reason::kNone) {
    Explain(tally.unsettled, oracles::kUnsteadyDecision,
            event_.site.name + " makes a decision that can go either way");
    judgement_.parted_at = index_;
    if (event_.site.IsCall()) judgement_.uncompared_calls.push_back(call);
  } else {
    if (tally.is_unaligned) judgement_.unaligned_events.push_back(index_);
    const auto results = std::ranges::count_if(eager_.after.nodes, [](const oracles::Node& node) {
      return node.region == oracles::Region::kResult && node.child_count == 0 &&
             node.type != "NoneType";
    });
    const bool has_only_writes = results == 0 && !tally.unbounded.empty() &&
                                 tally.unbounded.size() == candidate_->differences.size();
    if (event_.site.IsCall() &&
        (has_only_writes || (results > 0 && tally.unbounded_results == results)))
      judgement_.uncompared_calls.push_back(call);
  }
}

bool Judge::AskForNudges() {
  if (shadow_ == nullptr || std::ranges::count(settings_.nudged_events, index_) > 0) return false;
  const bool has_floats = shadow_->escapes().widest() > 0;
  const int flips = std::min(decisions().alternatives, oracles::kMostFlips);
  if (!has_floats && flips == 0) return false;
  const int first_shifted = event_.site.IsBackward() ? first_forward_ : index_;
  judgement_.wanted = {
      .event = index_, .first_shifted = has_floats ? first_shifted : -1, .flips = flips};
  return true;
}

std::vector<Nudged> Judge::NudgedAt(std::size_t place) {
  std::vector<Nudged> nudged;
  for (NudgedFile& file : nudged_) {
    if (!file.event || file.event->index != index_) continue;
    const NudgedOutcome& outcome = file.event->outcomes[place];
    nudged.push_back({&outcome, file.event->is_flipped, file.reader.Load(outcome.values),
                      file.reader.Load(outcome.radius)});
  }
  return nudged;
}

Assessment Judge::Assess(std::size_t place, const oracles::Comparison& with_eager,
                         const LiveSnapshot& after) {
  const Difference& difference = candidate_->differences[place];
  if (VariesInForm(difference, eager_.after, with_eager)) {
    if (takes_draws_) judgement_.GiveUp("a shape depends on random numbers");
    return {Outcome::kHarmless, Reason::kNondeterministic};
  }
  const int node = eager_.after.Resolve(difference.left);
  const int mine = with_eager.partner[node];
  if (difference.aspect == Aspect::kValues) return AssessTensor(place, mine, after);
  if (!IsAboutNumbers(difference.aspect)) return AssessForm(NudgedAt(place), decisions());
  return AssessAtom(takes_draws_ ? after.snapshot.nodes[mine] : eager_.after.nodes[node],
                    after.snapshot.nodes[mine], candidate_->compiled.after.nodes[difference.right],
                    NudgedAt(place), decisions());
}

Assessment Judge::AssessTensor(std::size_t place, int mine, const LiveSnapshot& after) {
  const Difference& difference = candidate_->differences[place];
  const std::string path = eager_.after.Path(difference.left);
  const at::Tensor stored = NumbersAt(trace_, eager_.after, difference.left);
  const at::Tensor compiled = NumbersAt(candidates_, candidate_->compiled.after, difference.right);
  const at::Tensor rerun = oracles::Packed(after.TensorAt(mine));
  const bool is_repeatable =
      after.snapshot.TensorAt(mine).content == eager_.after.TensorAt(difference.left).content;
  if (!compiled.defined() || (!stored.defined() && !is_repeatable)) {
    judgement_.GiveUp(path + " differs, but its eager values were too large to be recorded");
    return {};
  }
  oracles::Reference reference{is_repeatable || takes_draws_ ? rerun : stored, rerun,
                               BoundAt(after, mine)};
  reference.is_settled =
      event_.site.IsBackward() && reference.bound.history.reason == Reason::kRandom;
  if (is_repeatable && oracles::HowClose(rerun, compiled) == oracles::Closeness::kSignOfZero)
    return {};
  Assessment assessment = AssessValues(reference, compiled, NudgedAt(place), decisions());
  if (assessment.outcome == Outcome::kWrong)
    assessment.float64 = BesideFloat64(reference, compiled, assessment.element);
  if (shadow_ == nullptr && assessment.outcome == Outcome::kWrong) {
    judgement_.GiveUp(path +
                      " differs, and the script cannot be run in the way that bounds its rounding");
  }
  has_matched_draws_ |= takes_draws_ && event_.site.IsCall() && shadow_->supply().missed() == 0 &&
                        assessment.outcome == Outcome::kHarmless && stored.defined() &&
                        oracles::IsRoughlyEqual(rerun, compiled) &&
                        !oracles::IsRoughlyEqual(stored, compiled);
  if (reference.bound.history.draw < 0) return assessment;
  const auto& [draw, possible] = settled_.emplace_back(reference.bound.history.draw,
                                                       PossibleChoices(reference.bound, compiled));
  if (assessment.outcome == Outcome::kHarmless && !shadow_->supply().IsPinned() &&
      oracles::IsImprobableMask(possible, reference.bound.history.keep_chance)) {
    assessment.outcome = Outcome::kWrong;
    assessment.is_improbable = true;
  }
  return assessment;
}

void Judge::Measure(const oracles::Comparison& with_eager, const LiveSnapshot& after) {
  if (!candidate_->is_measured) return;
  const double escaped = shadow_->escapes().widest();
  const std::vector<Difference>& differences = candidate_->differences;
  for (int node = 0; node < std::ssize(eager_.after.nodes); ++node) {
    const oracles::Node& at = eager_.after.nodes[node];
    const int mine = with_eager.partner[node];
    if (mine < 0 || after.snapshot.nodes[mine].kind != at.kind) continue;
    if (at.kind == oracles::Kind::kFloat && at.region == oracles::Region::kResult)
      loosest_ = std::max(loosest_, oracles::WithEscapes(oracles::LastBits(at::kDouble), escaped));
    if (at.kind != oracles::Kind::kTensor) continue;
    const at::Tensor& rerun = after.TensorAt(mine);
    const bool is_computed = at.region == oracles::Region::kResult || shadow_->memory().Has(rerun);
    if (!is_computed || !oracles::Rounds(rerun) || !oracles::ShadowMemory::Covers(rerun)) continue;
    oracles::Reference reference{rerun, rerun, BoundAt(after, mine)};
    at::Tensor compiled = rerun;
    const auto differs = std::ranges::find_if(differences, [&](const Difference& difference) {
      return difference.left == node && difference.aspect == Aspect::kValues;
    });
    if (differs != differences.end() &&
        after.snapshot.TensorAt(mine).sizes == eager_.after.TensorAt(node).sizes) {
      compiled = NumbersAt(candidates_, candidate_->compiled.after, differs->right);
      reference.nudged = ValuesOf(NudgedAt(differs - differences.begin()), decisions());
    }
    if (!compiled.defined()) continue;
    const auto [error, has_signal] = ResolutionOf(reference, compiled);
    double& loosest = has_signal ? loosest_ : loosest_noise_;
    if (error > 0)
      loosest = std::max(loosest,
                         reference.nudged.empty() ? oracles::WithEscapes(error, escaped) : error);
  }
  // Most models have a gradient that is zero but for rounding, and that says nothing about the
  // rest.
  judgement_.resolution = loosest_ > 0 ? loosest_ : loosest_noise_;
}

std::string Judge::FindInitialDifference() const {
  // What differs in this run too, such as a time stamp, has just been shown not to matter.
  for (const std::string& path : candidate_->uneven_start) {
    const auto is_at = [&](const Difference& own) { return eager_.before.Path(own.left) == path; };
    if (std::ranges::none_of(initial_differences_, is_at)) return path;
  }
  return {};
}

Evidence Judge::ToEvidence(const Difference& difference, const Assessment& assessment,
                           Moment moment) {
  const bool is_after = moment == Moment::kAfter;
  const Snapshot& eager = is_after ? eager_.after : eager_.before;
  const Snapshot& compiled = is_after ? candidate_->compiled.after : candidate_->compiled.before;
  const auto show = [&](const oracles::TensorInfo& info) {
    const auto is_it = [&](const oracles::TensorInfo& other) { return &other == &info; };
    return ShowStored(std::ranges::any_of(compiled.tensors, is_it) ? candidates_ : trace_, info,
                      assessment.element);
  };
  Evidence evidence = oracles::Describe(difference, eager, compiled, eager_.before, show,
                                        !is_after && event_.site.IsEnd() ? Moment::kAtEnd : moment);
  evidence.probe.tolerance = std::isfinite(assessment.gap) ? assessment.gap / 2 : 0;
  // In a reproducer, a later call also inherits the harmless errors of the calls before it.
  const bool is_first_call = index_ == (event_.site.IsBackward() ? 1 : 0);
  if (is_first_call && 8 * assessment.leeway < assessment.gap)
    evidence.probe.mended = 2 * assessment.leeway;
  if (is_after && event_.site.IsBackward() && IsSameTensor(difference))
    evidence.title = "gradient is for other random numbers than the call has drawn";
  if (difference.aspect == Aspect::kValues || difference.aspect == Aspect::kFloat) {
    const at::Tensor expected = NumbersAt(trace_, eager, difference.left);
    const at::Tensor actual = NumbersAt(candidates_, compiled, difference.right);
    evidence.is_about_special_values =
        expected.defined() && actual.defined() &&
        oracles::IsAboutSpecialValues(expected, actual, StoredArguments(trace_, eager_.before));
    evidence.float64 = assessment.float64;
    evidence.passes_assert_close =
        expected.defined() && actual.defined() && oracles::PassesAssertClose(expected, actual);
    evidence.is_slight = evidence.passes_assert_close && oracles::IsSlight(expected, actual);
    if (expected.defined() && !expected.is_complex() && assessment.element < expected.numel()) {
      const auto value = expected.flatten()[assessment.element].item<double>();
      const double share = assessment.gap / std::abs(value);
      evidence.probe.share = std::isfinite(share) ? share : 0;
    }
  }
  if (assessment.is_improbable)
    evidence.title = "a random mask has another rate than eager's, or repeats itself";
  int root = difference.left;
  while (eager.nodes[root].parent >= 0) root = eager.nodes[root].parent;
  leaves_.Locate(eager.nodes[root].label, evidence.probe.watch_event, evidence.probe.watch);
  return evidence;
}

void Judge::Report(Evidence evidence) {
  if (std::ranges::count(judgement_.findings, evidence.oracle, &Evidence::oracle) > 0) return;
  evidence.event = index_;
  evidence.site = candidate_->compiled.site;
  const Snapshot& start = eager_.before;
  const auto show = [&](const oracles::TensorInfo& info) { return ShowStored(trace_, info, 0); };
  // A gradient is that of one call's inputs, unless several calls led up to it.
  const bool follows_one_call = event_.site.IsBackward() && index_ == first_forward_ + 1 &&
                                last_call_.contains(latest_function_);
  const Snapshot& call = follows_one_call ? last_call_.at(latest_function_) : start;
  for (int root = 0; root < call.root_count; ++root) {
    if (call.nodes[root].region != oracles::Region::kArgument) continue;
    evidence.inputs.push_back(call.nodes[root].label + " = " + oracles::Render(call, root, show));
  }
  if (const auto last = last_call_.find(event_.site.name); last != last_call_.end()) {
    for (const Difference& change : Compare(last->second, start, false).differences) {
      const bool is_of_frozen_weight =
          evidence.site.is_frozen && start.nodes[change.right].region == oracles::Region::kState;
      if (change.aspect == Aspect::kValues && is_of_frozen_weight && evidence.stale_weight.empty())
        evidence.stale_weight = start.Path(change.right);
      if (change.aspect == Aspect::kValues || evidence.changes.size() == kShownChanges) continue;
      const Evidence words = oracles::Describe(change, last->second, start, start, show);
      evidence.changes.push_back(words.path + ": " + words.eager + " -> " + words.compiled);
    }
  }
  judgement_.findings.push_back(std::move(evidence));
}

}  // namespace branchsmith::worker
