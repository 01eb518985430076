#include "boundary.hpp"

#include <exception>
#include <optional>
#include <vector>

#include "conversions.hpp"

namespace formic::c {
namespace {

// Beyond this, a size is more likely to be uninitialised than to come from a later header.
constexpr std::size_t largest_struct = 512;

thread_local const char* latest_message = "";

struct LatestFailure {
    ~LatestFailure() { latest_message = ""; }

    std::optional<Error> error;
    std::vector<formic_diagnostic> diagnostics;
};

formic_status describe_exception() {
    try {
        throw;
    } catch (const FailedCall& refusal) {
        return report(refusal.status, refusal.error);
    } catch (const std::exception& exception) {
        return report(FORMIC_EXCEPTION, Error(std::string("an exception was thrown: ") + exception.what()));
    } catch (...) {
        return report(FORMIC_EXCEPTION, Error("an exception was thrown"));
    }
}

}  // namespace

void refuse(formic_status status, std::string text) {
    throw FailedCall{status, Error(std::move(text))};
}

void refuse_null(const char* name) {
    refuse(FORMIC_INVALID_ARGUMENT, std::string("'") + name + "' is null");
}

formic_status report(formic_status status, const Error& error) {
    std::vector<formic_diagnostic> diagnostics;
    for (const Diagnostic& diagnostic : error.diagnostics()) {
        diagnostics.push_back({diagnostic.text.c_str(), diagnostic.file.c_str(), diagnostic.line,
                               diagnostic.column, diagnostic.source_line.c_str()});
    }
    auto& latest = per_thread<LatestFailure>();
    latest.error = error;
    latest.diagnostics = std::move(diagnostics);
    latest_message = error.message().c_str();
    return status;
}

formic_status report_exception() noexcept {
    try {
        return describe_exception();
    } catch (...) {
        latest_message = "error: out of memory";
        return FORMIC_EXCEPTION;
    }
}

void copy_sized(const void* given, std::size_t first_size, std::span<std::byte> into) {
    std::size_t size = 0;
    std::memcpy(&size, given, sizeof size);
    if (size == 0) size = first_size;
    if (size % sizeof size != 0 || size > largest_struct)
        refuse(FORMIC_INVALID_ARGUMENT, "'size' is " + std::to_string(size) + ", which is no struct's size");
    const std::span bytes(static_cast<const std::byte*>(given), size);
    const std::size_t known = std::min(size, into.size());
    if (std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{}; }))
        refuse(FORMIC_INVALID_ARGUMENT, "the struct sets a field that Formic " FORMIC_VERSION " lacks");
    std::memcpy(into.data(), given, known);
}

}  // namespace formic::c

using namespace formic::c;

const char* formic_error_message() {
    return latest_message;
}

formic_status formic_error_diagnostics(const formic_diagnostic** list, uint32_t* count) {
    return guarded([&] { lend<formic_diagnostic>(per_thread<LatestFailure>().diagnostics, list, count); });
}

const char* formic_version() {
    return FORMIC_VERSION;
}
