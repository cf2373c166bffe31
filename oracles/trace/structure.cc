#include "oracles/trace/structure.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "oracles/trace/layout.h"

namespace branchsmith::oracles {
namespace {

// A lazy iterator shows its position as text instead.
bool ListsItsItems(const Node& node) {
  return node.kind == Kind::kIterator && (node.text.empty() || node.text.ends_with(kItemsSuffix));
}

// Unlike a node that a limit has cut off, or that has been hidden.
bool IsUnreadable(const Node& node) { return node.kind == Kind::kSkipped && !node.text.empty(); }

class PairWalk {
 public:
  PairWalk(const Snapshot& left, const Snapshot& right, bool same_start)
      : left_(left),
        right_(right),
        same_start_(same_start),
        left_visits_(left.nodes.size()),
        right_visits_(right.nodes.size()) {
    result_.partner.assign(left.nodes.size(), -1);
  }

  Comparison Run() && {
    MatchSiblings({0, left_.root_count}, {0, right_.root_count});
    for (; !pending_.empty(); pending_.pop_front()) Visit(pending_.front());
    for (const auto& [first, second] : FindSharingDifferences(geometries_)) {
      const auto [left, right] = tensors_[first];
      const auto [other_left, other_right] = tensors_[second];
      result_.differences.push_back({Aspect::kSharing, left, right, other_left, other_right});
    }
    return std::move(result_);
  }

 private:
  struct Pair {
    int left = -1;
    int right = -1;
  };
  struct Siblings {
    int first;
    int count;
  };
  struct Match {
    bool same_members;
    bool same_order;
  };

  void Add(Aspect aspect, Pair at, Pair other = {-1, -1}) {
    result_.differences.push_back({aspect, at.left, at.right, other.left, other.right});
  }

  void Visit(Pair reached) {
    const Pair at{left_.Resolve(reached.left), right_.Resolve(reached.right)};
    const Node& left = left_.nodes[at.left];
    const Node& right = right_.nodes[at.right];
    if (VisitBackendsValue(reached)) return;
    if (left.kind == Kind::kSkipped || right.kind == Kind::kSkipped) {
      if (IsUnreadable(left) != IsUnreadable(right)) NoteUnmatched(reached);
      return;
    }
    if (left.kind == Kind::kIterator && right.kind == Kind::kIterator && left.type != right.type &&
        !(ListsItsItems(left) && ListsItsItems(right))) {
      return NoteUnmatched(reached);
    }
    if (result_.partner[at.left] == at.right) return;
    if (left.kind != right.kind || (left.type != right.type && left.kind != Kind::kIterator)) {
      return Add(Aspect::kType, reached);
    }
    for (const Pair earlier : {left_visits_[at.left], right_visits_[at.right]}) {
      if (earlier.left >= 0) return Add(Aspect::kIdentity, reached, earlier);
    }
    left_visits_[at.left] = right_visits_[at.right] = reached;
    result_.partner[at.left] = at.right;

    if (left.text != right.text)
      Add(left.kind == Kind::kFloat ? Aspect::kFloat : Aspect::kAtom, at);
    if (left.kind == Kind::kTensor) VisitTensor(at);
    if (same_start_ && left.kind == Kind::kOrdered && left.origin != right.origin) {
      Add(Aspect::kOrigin, at);
    }
    const Match match =
        MatchSiblings({left.first_child, left.child_count}, {right.first_child, right.child_count});
    if (!match.same_members) {
      Add(Aspect::kMembers, at);
    } else if (!match.same_order && left.kind == Kind::kOrdered) {
      Add(Aspect::kOrder, at);
    }
  }

  void NoteUnmatched(Pair reached) {
    const bool can_be_drained = ListsItsItems(left_.nodes[left_.Resolve(reached.left)]) ||
                                ListsItsItems(right_.nodes[right_.Resolve(reached.right)]);
    (can_be_drained ? result_.lazy : result_.unmatched).push_back(reached.left);
  }

  // True if the right side holds what its backend stored, and that settles the matter. It does only
  // where the left side still has what the backend found: otherwise the script has written there.
  bool VisitBackendsValue(Pair reached) {
    const Node& left = left_.nodes[left_.Resolve(reached.left)];
    const Node& right = right_.nodes[reached.right];
    if (right.displaced.empty()) return false;
    const bool is_as_found = right.displaced == GistOf(left);
    if (right.kind != Kind::kSkipped) return is_as_found;
    const bool is_atom = left.kind == Kind::kAtom || left.kind == Kind::kFloat;
    if (is_atom && !is_as_found) Add(Aspect::kType, reached);
    if (!is_atom && (!is_as_found || left.child_count > 0 || left.kind == Kind::kTensor))
      result_.unmatched.push_back(reached.left);
    return true;
  }

  void VisitTensor(Pair at) {
    const TensorInfo& left = left_.TensorAt(at.left);
    const TensorInfo& right = right_.TensorAt(at.right);
    if (left.dtype != right.dtype) return Add(Aspect::kDtype, at);
    if (left.device != right.device) return Add(Aspect::kDevice, at);
    if (left.sizes != right.sizes) return Add(Aspect::kShape, at);
    if (left.content != right.content) Add(Aspect::kValues, at);
    if (left.requires_grad != right.requires_grad) Add(Aspect::kRequiresGrad, at);
    // Autograd promises nothing about where a gradient lives.
    if (left.storage < 0 || right.storage < 0 || left_.nodes[at.left].region == Region::kGradient) {
      return;
    }
    if (left.strides != right.strides) {
      const Aspect aspect = IsHandedOver(at.left) ? Aspect::kStrides : Aspect::kInnerStrides;
      Add(SameLayout(left, right) ? Aspect::kFreeStrides : aspect, at);
    }
    tensors_.push_back(at);
    geometries_.emplace_back(&left, &right);
  }

  // Whether the caller gets the tensor itself, rather than an object that holds it.
  [[nodiscard]] bool IsHandedOver(int node) const {
    const Region region = left_.nodes[node].region;
    if (region != Region::kResult && region != Region::kArgument) return false;
    for (; left_.nodes[node].parent >= 0; node = left_.nodes[node].parent) {
      const bool is_field_of_result =
          region == Region::kResult && left_.nodes[node].parent < left_.root_count;
      if (left_.nodes[node].label.starts_with('.') && !is_field_of_result) return false;
    }
    return true;
  }

  struct Member {
    int node;
    std::string_view label;
  };

  // The right side's members, without those that only its backend has put there.
  [[nodiscard]] std::vector<Member> ScriptsMembers(Siblings left, Siblings right) const {
    const auto is_on_left = [&](const std::string& label) {
      return std::ranges::any_of(std::views::iota(left.first, left.first + left.count),
                                 [&](int node) { return left_.nodes[node].label == label; });
    };
    std::vector<Member> members;
    members.reserve(right.count);
    int inserted = 0;
    for (int i = right.first; i < right.first + right.count; ++i) {
      const Node& node = right_.nodes[i];
      if (node.displaced == kInsertedItem && left.count != right.count) {
        ++inserted;
      } else if (node.displaced != kAddedMember || is_on_left(node.label)) {
        // The items after an inserted one move up to the places that they have on the left.
        members.push_back({i, right_.nodes[node.label.starts_with('[') ? i - inserted : i].label});
      }
    }
    return members;
  }

  Match MatchSiblings(Siblings left, Siblings right_siblings) {
    const std::vector<Member> right = ScriptsMembers(left, right_siblings);
    const auto right_count = static_cast<int>(right.size());
    int common = 0;
    for (; common < left.count && common < right_count &&
           left_.nodes[left.first + common].label == right[common].label;
         ++common) {
      pending_.push_back({left.first + common, right[common].node});
    }
    if (common == left.count && common == right_count) return {true, true};

    std::unordered_multimap<std::string_view, int> unmatched;
    for (int i = common; i < right_count; ++i) unmatched.emplace(right[i].label, right[i].node);
    for (int i = left.first + common; i < left.first + left.count; ++i) {
      const auto found = unmatched.find(left_.nodes[i].label);
      if (found == unmatched.end()) continue;
      pending_.push_back({i, found->second});
      unmatched.erase(found);
    }
    return {unmatched.empty() && left.count == right_count, false};
  }

  const Snapshot& left_;
  const Snapshot& right_;
  bool same_start_;
  std::vector<Pair> left_visits_;
  std::vector<Pair> right_visits_;
  std::deque<Pair> pending_;
  std::vector<Pair> tensors_;
  std::vector<TensorPair> geometries_;
  Comparison result_;
};

}  // namespace

Comparison Compare(const Snapshot& left, const Snapshot& right, bool same_start) {
  return PairWalk(left, right, same_start).Run();
}

}  // namespace branchsmith::oracles
