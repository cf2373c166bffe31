#include "generators/build/variety.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

constexpr int kUnrolled = 8;
constexpr int kVector = 16;
constexpr int kChunk = 4096;
// Pairs grow with the square, and the first operands decide what a kernel is like.
constexpr std::size_t kMostDetails = 24;
// There are so many details that most stay new, and at full weight they would drown the forms.
constexpr double kWeightOfDetails = 0.25;

char KindOfSize(int size) {
  if (size <= 1) return '1';
  if (size <= kUnrolled) return 'u';
  if (size > kChunk) return 'c';
  return size % kVector == 0 ? 'v' : 't';
}

std::string KindOfNumber(std::string_view number) {
  if (number == "0" || number == "1" || number == "-1") return std::string(number);
  return std::string(number.starts_with('-') ? "-" : "+") + (Has(number, ".") ? "float" : "int");
}

class LineReader {
 public:
  // `origins` has what is known of the values of earlier lines, and gains those of this one.
  LineReader(const Program& program, std::map<Id, std::string>& origins)
      : program_(program), origins_(origins) {}

  Traits Read(std::string_view line) && {
    const auto is_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    for (std::size_t at = 0; at < line.size();) {
      const bool is_signed =
          line[at] == '-' && line.substr(at + 1).find_first_of("0123456789") == 0;
      const bool is_number = is_signed || std::isdigit(static_cast<unsigned char>(line[at])) != 0;
      std::size_t end = at + 1;
      if (is_number || is_part(line[at]) || line[at] == '$' || line[at] == '@') {
        while (end < line.size() && (is_part(line[end]) || (is_number && line[end] == '.'))) ++end;
      }
      AddToken(line.substr(at, end - at), is_number);
      at = end;
    }
    for (std::size_t i = 0; i < bound_.size(); ++i) origins_[bound_[i]] = form_ + std::to_string(i);
    details_.resize(std::min(details_.size(), kMostDetails));
    details_.emplace_back(program_.has_backward ? "backward" : "");
    return Hashed();
  }

 private:
  void AddToken(std::string_view token, bool is_number) {
    const std::vector<Mention> mentions = Mentions(token);
    if (!mentions.empty() && mentions.front().binds) {
      bound_.push_back(mentions.front().variable);
    } else if (!mentions.empty()) {
      AddOperand(mentions.front().variable);
    } else if (is_number) {
      details_.push_back(KindOfNumber(token));
    } else if (token == "True" || token == "False" || DtypeNamed(token)) {
      details_.emplace_back(token);
    } else {
      form_ += token;
      return;
    }
    form_ += '#';
  }

  void AddOperand(Id id) {
    const auto earlier = std::ranges::find(operands_, id);
    const Variable& operand = program_.variables[id];
    const Shape& shape = operand.type.shape;
    std::string sizes;
    for (const int size : std::span(shape).last(std::min<std::size_t>(shape.size(), 2)))
      sizes += KindOfSize(size);
    std::string origin = operand.initial.substr(0, operand.initial.find('('));
    if (origins_.contains(id)) origin = origins_.at(id);
    if (earlier != operands_.end()) origin = std::to_string(earlier - operands_.begin());
    details_.insert(details_.end(), {Spelled(operand.type.dtype), sizes, origin});
    if (operands_.empty()) details_.push_back(std::to_string(shape.size()));
    operands_.push_back(id);
  }

  [[nodiscard]] Traits Hashed() const {
    const std::hash<std::string> hash;
    Traits traits{.form = hash(form_)};
    for (std::size_t i = 0; i < details_.size(); ++i) {
      const std::size_t detail = hash(form_ + std::to_string(i) + " " + details_[i]);
      for (const std::size_t other : traits.details) traits.pairs.push_back(detail + other);
      traits.details.push_back(detail);
    }
    return traits;
  }

  const Program& program_;
  std::map<Id, std::string>& origins_;
  std::string form_;
  std::vector<std::string> details_;
  std::vector<Id> operands_;
  std::vector<Id> bound_;
};

}  // namespace

std::vector<Traits> TraitsOf(std::span<const Statement> statements, const Program& program) {
  std::map<Id, std::string> origins;
  std::vector<Traits> lines;
  for (const Statement& each : statements)
    lines.push_back(LineReader(program, origins).Read(each.text));
  return lines;
}

double Variety::MeanNovelty(std::span<const std::size_t> traits) const {
  double sum = 0;
  for (const std::size_t trait : traits) {
    const auto tried = tries_.find(trait);
    sum += 1 / (1 + (tried == tries_.end() ? 0 : tried->second));
  }
  return sum / static_cast<double>(std::max<std::size_t>(traits.size(), 1));
}

double Variety::NoveltyOf(const std::vector<Traits>& lines) const {
  const std::scoped_lock lock(mutex_);
  double most = 0;
  for (const Traits& line : lines) {
    const double sum =
        MeanNovelty({&line.form, 1}) + MeanNovelty(line.details) + MeanNovelty(line.pairs);
    most = std::max(most, sum / 3);
  }
  return most;
}

double Variety::TotalNoveltyOf(const std::vector<Traits>& lines) const {
  const std::scoped_lock lock(mutex_);
  std::set<std::size_t> forms;
  double sum = 0;
  for (const Traits& line : lines) {
    if (forms.insert(line.form).second)
      sum += MeanNovelty({&line.form, 1}) + kWeightOfDetails * MeanNovelty(line.details);
  }
  return sum;
}

void Variety::Count(const std::vector<Traits>& lines, double tries) {
  const std::scoped_lock lock(mutex_);
  for (const Traits& line : lines) {
    tries_[line.form] += tries;
    for (const std::size_t detail : line.details) tries_[detail] += tries;
    for (const std::size_t pair : line.pairs) tries_[pair] += tries;
  }
}

}  // namespace branchsmith::generators
