// The C++ example of docs/reflection.md prints what the page says.
#include <gtest/gtest.h>

#include <cstdint>
#include <iostream>

#include <formic/formic.hpp>

namespace {

TEST(Docs, TheReflectionExampleRuns) {
    const char* const expected =
#include "page_output.inc"
        ;
    testing::internal::CaptureStdout();
#include "page.inc"
    EXPECT_EQ(testing::internal::GetCapturedStdout(), expected);
}

}  // namespace
