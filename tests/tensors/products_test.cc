#include <gtest/gtest.h>

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles::tests {
namespace {

TEST(Products, EachOperatorHasTheSettingThatGovernsIt) {
  for (const char* name : {"mm", "bmm", "addmm", "baddbmm", "_addmm_activation",
                           "_scaled_dot_product_flash_attention_for_cpu"})
    EXPECT_EQ(ProductFamilyOf(name), "matmul") << name;
  for (const char* name : {"convolution", "convolution_backward", "_convolution"})
    EXPECT_EQ(ProductFamilyOf(name), "conv") << name;
  for (const char* name : {"lstm", "gru_cell", "mkldnn_rnn_layer"})
    EXPECT_EQ(ProductFamilyOf(name), "rnn") << name;
}

TEST(Products, SimilarNamesAreNoProducts) {
  for (const char* name : {"mul", "add", "cummax", "lgamma", "hamming_window", "upsample_linear1d",
                           "upsample_bilinear2d", "_convert_indices_from_coo_to_csr"})
    EXPECT_EQ(ProductFamilyOf(name), "") << name;
}

TEST(Products, WhatIsOnlyAddedIsNoFactor) {
  EXPECT_TRUE(IsFactor("mm", "self"));
  EXPECT_TRUE(IsFactor("addmm", "mat1"));
  EXPECT_TRUE(IsFactor("convolution", "weight"));
  EXPECT_FALSE(IsFactor("addmm", "self"));
  EXPECT_FALSE(IsFactor("baddbmm", "self"));
  EXPECT_FALSE(IsFactor("mm", "out"));
  EXPECT_FALSE(IsFactor("convolution", "bias"));
  EXPECT_FALSE(IsFactor("scaled_dot_product_attention", "attn_mask"));
}

TEST(Products, OnlyShortPrecisionsHaveBits) {
  EXPECT_EQ(MantissaBitsOf("tf32"), 10);
  EXPECT_EQ(MantissaBitsOf("bf16"), 7);
  EXPECT_EQ(MantissaBitsOf("ieee"), 0);
  EXPECT_EQ(MantissaBitsOf("none"), 0);
}

}  // namespace
}  // namespace branchsmith::oracles::tests
