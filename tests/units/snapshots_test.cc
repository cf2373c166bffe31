// The oracles that read snapshots: structure, layout and wording.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>
#include <utility>

#include "oracles/trace/layout.h"
#include "oracles/trace/structure.h"
#include "oracles/trace/wording.h"

namespace branchsmith::oracles {
namespace {

using Sizes = std::vector<std::int64_t>;

TensorInfo View(const Sizes& sizes, const Sizes& strides, int offset = 0, int storage = 0) {
  return {.dtype = "float32",
          .device = "cpu",
          .sizes = sizes,
          .strides = strides,
          .offset = offset,
          .item_size = 4,
          .storage = storage};
}

// result = {'a': tensor, 'b': tensor, 'n': 1}
Snapshot DictResult(Region region = Region::kResult) {
  Snapshot snapshot{
      .root_count = 1,
      .nodes = {{.kind = Kind::kOrdered,
                 .first_child = 1,
                 .child_count = 3,
                 .label = "result",
                 .type = "dict"},
                {.kind = Kind::kTensor, .parent = 0, .link = 0, .label = "['a']", .type = "Tensor"},
                {.kind = Kind::kTensor, .parent = 0, .link = 1, .label = "['b']", .type = "Tensor"},
                {.parent = 0, .label = "['n']", .type = "int", .text = "1"}},
      .tensors = {View({2, 3}, {3, 1}), View({2, 3}, {3, 1}, 0, 1)}};
  for (Node& node : snapshot.nodes) node.region = region;
  return snapshot;
}

std::string ShowContent(const TensorInfo& tensor) { return std::to_string(tensor.content); }

TEST(Structure, FindsAndWordsEachPlantedFault) {
  const auto expect = [](Aspect aspect, const char* words, void (*plant)(Snapshot&)) {
    SCOPED_TRACE(words);
    const Snapshot eager = DictResult();
    Snapshot compiled = eager;
    plant(compiled);
    const std::vector<Difference> found = Compare(eager, compiled, true).differences;
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].aspect, aspect);
    const Evidence evidence = Describe(found[0], eager, compiled, eager, ShowContent);
    EXPECT_EQ(evidence.probe.expression + " -> " + evidence.compiled, words);
  };
  using enum Aspect;
  expect(kType, "type(result['n']).__qualname__ -> bool: 1",
         [](Snapshot& s) { s.nodes[3].type = "bool"; });
  expect(kAtom, "result['n'] -> 2", [](Snapshot& s) { s.nodes[3].text = "2"; });
  expect(kMembers,
         "members(result) -> {'a': float32(2, 3) 0, 'b': float32(2, 3) 0, 'm': 1}, alone in having "
         "['m']",
         [](Snapshot& s) { s.nodes[3].label = "['m']"; });
  expect(kOrder, "members(result) -> {'a': float32(2, 3) 0, 'n': 1, 'b': float32(2, 3) 0}",
         [](Snapshot& s) { std::swap(s.nodes[2], s.nodes[3]); });
  expect(kIdentity, "result['b'] is result['a'] -> is result['a']", [](Snapshot& s) {
    s.nodes[2] = {.kind = Kind::kAlias, .parent = 0, .link = 1, .label = "['b']"};
  });
  expect(kOrigin, "result is watched -> the object that was result",
         [](Snapshot& s) { s.nodes[0].origin = 0; });
  expect(kDtype, "result['a'].dtype -> int32", [](Snapshot& s) { s.tensors[0].dtype = "int32"; });
  expect(kDevice, "result['a'].device -> meta", [](Snapshot& s) { s.tensors[0].device = "meta"; });
  expect(kShape, "tuple(result['a'].shape) -> (6,)",
         [](Snapshot& s) { s.tensors[0] = View({6}, {1}); });
  expect(kRequiresGrad, "result['a'].requires_grad -> True",
         [](Snapshot& s) { s.tensors[0].requires_grad = true; });
  expect(kValues, "result['b'] -> float32(2, 3) 7", [](Snapshot& s) { s.tensors[1].content = 7; });
  expect(kStrides, "result['a'].stride() -> shape (2, 3), strides (1, 2)",
         [](Snapshot& s) { s.tensors[0].strides = {1, 2}; });
  expect(kSharing, "sharing(result['a'], result['b']) -> shares memory with result['b']",
         [](Snapshot& s) { s.tensors[1] = View({2, 3}, {3, 1}, 5); });
}

TEST(Structure, IgnoresWhatNoProgramCanRelyOn) {
  const auto agrees = [](const Snapshot& eager, void (*change)(Snapshot&), bool same_start = true) {
    Snapshot compiled = eager;
    change(compiled);
    return Compare(eager, compiled, same_start).differences.empty();
  };
  Snapshot eager = DictResult();
  EXPECT_TRUE(agrees(eager, [](Snapshot& s) { s.tensors[1] = View({2, 3}, {3, 1}, 6); }));
  EXPECT_TRUE(agrees(eager, [](Snapshot& s) { s.nodes[3].kind = Kind::kSkipped; }));
  EXPECT_TRUE(agrees(eager, [](Snapshot& s) { s.nodes[0].origin = 0; }, false));
  EXPECT_TRUE(agrees(DictResult(Region::kGradient),
                     [](Snapshot& s) { s.tensors[1] = View({2, 3}, {1, 2}); }));
  eager.nodes[0].kind = Kind::kScope;
  EXPECT_TRUE(agrees(eager, [](Snapshot& s) { std::swap(s.nodes[2], s.nodes[3]); }));
  eager.nodes[0].kind = Kind::kIterator;
  EXPECT_TRUE(agrees(eager, [](Snapshot& s) { s.nodes[0].type = "tuple_iterator"; }));
}

TEST(Wording, TheRegionDecidesOracleAndTitle) {
  const auto headline = [](Region region) {
    const Snapshot side = DictResult(region);
    const Evidence evidence = Describe({Aspect::kValues, 1, 1}, side, side, side, ShowContent);
    return evidence.oracle + ": " + evidence.title;
  };
  EXPECT_EQ(headline(Region::kResult), "outputs: result has another value");
  EXPECT_EQ(headline(Region::kGradient), "outputs: gradient has another value");
  EXPECT_EQ(headline(Region::kArgument), "effects: argument has another value after the call");
}

TEST(Wording, NamesAMisplacedMemberThatItDoesNotShow) {
  const auto box = [](const char* first, const char* second) {
    const auto member = [](const std::string& label) {
      return Node{.kind = label == ".apply" ? Kind::kScope : Kind::kAtom,
                  .parent = 0,
                  .label = label,
                  .text = "2"};
    };
    return Snapshot{
        .root_count = 1,
        .nodes = {{.kind = Kind::kOrdered, .first_child = 1, .child_count = 2, .type = "Box"},
                  member(first),
                  member(second)}};
  };
  const Snapshot eager = box(".size", ".apply");
  const Evidence evidence =
      Describe({.aspect = Aspect::kOrder}, eager, box(".apply", ".size"), eager, ShowContent);
  EXPECT_EQ(evidence.compiled, "Box(size=2), with .apply before .size");
}

TEST(Wording, RendersAListThatHoldsItself) {
  const Snapshot cycle{
      .root_count = 1,
      .nodes = {{.kind = Kind::kOrdered, .first_child = 1, .child_count = 1, .type = "list"},
                {.kind = Kind::kAlias, .parent = 0, .link = 0, .label = "[0]"}}};
  EXPECT_EQ(Render(cycle, 0, ShowContent), "[[[...]]]");
}

TEST(Layout, OnlyStridesThatAddressMemoryMatter) {
  EXPECT_TRUE(SameLayout(View({1, 3}, {3, 1}), View({1, 3}, {1, 1})));
  EXPECT_TRUE(SameLayout(View({0, 2, 3}, {6, 3, 1}), View({0, 2, 3}, {6, 1, 2})));
  EXPECT_TRUE(SameLayout(View({2, 3}, {8, 1}), View({2, 3}, {3, 1})));
  EXPECT_FALSE(SameLayout(View({2, 3}, {3, 1}), View({2, 3}, {8, 1})));
  EXPECT_FALSE(SameLayout(View({2, 3}, {8, 1}), View({2, 3}, {1, 2})));
}

TensorInfo DrawView() {
  const auto below = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
  TensorInfo view = View({}, {}, below(4), below(8) == 0 ? 1 : 0);
  view.item_size = 1 << below(3);
  for (int rank = below(4); rank > 0; --rank) {
    view.sizes.push_back(below(5));
    view.strides.push_back(below(6));
  }
  return view;
}

std::set<std::int64_t> BytesOf(const TensorInfo& view) {
  std::set<std::int64_t> bytes;
  for (int i = 0; i < view.item_size; ++i) bytes.insert(view.offset * view.item_size + i);
  for (std::size_t dim = 0; dim < view.sizes.size(); ++dim) {
    for (const std::int64_t byte : std::exchange(bytes, {})) {
      for (int i = 0; i < view.sizes[dim]; ++i)
        bytes.insert(byte + i * view.strides[dim] * view.item_size);
    }
  }
  return bytes;
}

RC_GTEST_PROP(Layout, ShareElementsAgreesWithBruteForce, ()) {
  // Views that interleave without touching are rare, so each case tries several pairs.
  for (int pair = 0; pair < 10; ++pair) {
    const TensorInfo a = DrawView();
    const TensorInfo b = DrawView();
    const std::set<std::int64_t> of_a = BytesOf(a);
    const bool meet = std::ranges::any_of(BytesOf(b), [&](auto at) { return of_a.contains(at); });
    RC_ASSERT(ShareElements(a, b) == (meet && a.storage == b.storage));
  }
}

}  // namespace
}  // namespace branchsmith::oracles
