#include "harness/sweep/turn_taker.h"

#include <algorithm>
#include <utility>

#include "harness/protocol/contracts.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::sweep {
namespace {

using triage::CellVerdict;

// Whether its samples got as far as results that could be compared.
bool HasRun(const fuzz::Judged& judged) {
  triage::Case summary = judged.trial.Summary();
  summary.swept = judged.prepared.swept;
  const std::vector<oracles::Evidence>& found = judged.trial.judgement.findings;
  return found.empty() ? CellVerdictOf(summary) == CellVerdict::kAgree : !found.front().IsError();
}

}  // namespace

TurnTaker::TurnTaker(fuzz::Campaign& campaign, Sampler& sampler, Neighbours& neighbours,
                     const std::vector<Turn>& turns, pool::Worker& worker)
    : campaign_(campaign),
      sampler_(sampler),
      neighbours_(neighbours),
      turns_(turns),
      worker_(worker),
      probe_(fuzz::ProbeOn(worker)),
      input_faults_(campaign, worker),
      batch_(campaign.settings(), worker, "") {}

std::optional<fuzz::Prepared> TurnTaker::Prepare(
    std::uint64_t number, std::size_t place, std::span<const protocol::OperatorSample> samples) {
  const Turn& turn = turns_[number];
  const protocol::ListedOperator& listed = sampler_.operators()[turn.number];
  const fuzz::FuzzSettings& settings = campaign_.settings();
  const bool has_neighbours = turn.form == Form::kWide || neighbours_.AreNeeded(worker_);
  const Recipe recipe{listed, turn, settings.policy,
                      protocol::ContractOf(settings.pipeline.target.name).writes_inputs,
                      [&](const std::string& dtype) {
                        return has_neighbours ? neighbours_.For(dtype, worker_) : "";
                      }};
  std::optional<generators::Program> program = ProgramOf(recipe, samples, probe_);
  if (!program) return std::nullopt;
  input_faults_.StepAround(*program, turn.dtype);
  const triage::Swept swept{settings.pipeline.text, NameOf(listed), EntryOf(listed),    turn.dtype,
                            NameOf(turn.form),      number,         SamplesIn(*program)};
  return fuzz::Prepared{
      .program = *std::move(program), .index = (number * kMostSamples) + place, .swept = swept};
}

void TurnTaker::Add(std::uint64_t number) {
  const Turn& turn = turns_[number];
  if (turn.form == Form::kGradient &&
      protocol::ContractOf(campaign_.settings().pipeline.target.name).inference_only)
    return;
  Samples samples = ChooseSamples(
      sampler_.SamplesOf(turn.number, turn.form == Form::kError ? "" : turn.dtype), turn.form);
  if (turn.form == Form::kError) return campaign_.Take(JudgeEach(number, samples), worker_);
  if (std::optional<fuzz::Prepared> prepared = Prepare(number, 0, samples)) {
    batch_.Add(*std::move(prepared));
    waiting_[number] = std::move(samples);
  }
}

fuzz::Judged TurnTaker::Judge(fuzz::Prepared prepared) {
  fuzz::Judged judged = campaign_.Judge(std::move(prepared), "", worker_);
  // Dynamo leaves an operator that it cannot capture to eager.
  const auto is_left = [](const oracles::Frame& frame) {
    return frame.outcome == oracles::FrameOutcome::kBreak ||
           frame.outcome == oracles::FrameOutcome::kFallback;
  };
  const bool must_raise = turns_[judged.prepared.swept.turn].form == Form::kError;
  judged.prepared.swept.is_uncaptured =
      !must_raise &&
      (judged.trial.graphs == 0 || std::ranges::any_of(judged.trial.compiled.frames, is_left)) &&
      judged.trial.judgement.inconclusive.empty();
  return judged;
}

std::vector<fuzz::Judged> TurnTaker::JudgeEach(std::uint64_t turn, const Samples& samples) {
  std::vector<fuzz::Judged> all;
  for (std::size_t place = 0; place < samples.size(); ++place) {
    std::optional<fuzz::Prepared> prepared = Prepare(turn, place, {&samples[place], 1});
    if (!prepared) continue;
    all.push_back(Judge(*std::move(prepared)));
    // A backend that fails on the plainest lacks the operator.
    if (!HasRun(all.front()) && turns_[turn].form != Form::kError) break;
  }
  return all;
}

void TurnTaker::TakeNext() {
  std::vector<fuzz::Judged> judged = {Judge(batch_.Take())};
  const triage::Swept swept = judged.front().prepared.swept;
  const Samples samples = std::move(waiting_.extract(swept.turn).mapped());
  if (swept.samples > 1 && !HasRun(judged.front())) {
    std::vector<fuzz::Judged> alone = JudgeEach(swept.turn, samples);
    // An error that takes several samples is a finding too.
    const bool is_lost =
        !judged.front().trial.judgement.findings.empty() && std::ranges::all_of(alone, HasRun);
    if (is_lost) judged.front().prepared.index += kMostSamples - 1;
    if (!is_lost && !alone.empty()) judged.clear();
    std::ranges::move(alone, std::back_inserter(judged));
  }
  const auto judge_again = [&](fuzz::Prepared prepared) { return Judge(std::move(prepared)); };
  campaign_.Take(input_faults_.Separate(std::move(judged), judge_again), worker_);
}

}  // namespace branchsmith::sweep
