// The header serves C++ too, where a callback can throw by mistake.
#include <cstring>
#include <stdexcept>
#include <string_view>

#include <formic.h>

int main() {
    constexpr std::string_view text = "behavior: bell\nhost: {ring: {action: []}}\nupdate: ring()\n";
    const formic_source_text source{"bell.yaml", text.data(), text.size()};
    const formic_host_function ring{
        .call = [](void*, const formic_batch*) { throw std::runtime_error("cracked"); }};
    formic_program program{};
    formic_world world{};
    formic_population bells{};
    const bool ready = formic_load_text(&source, nullptr, 0, &program) == FORMIC_OK &&
                       formic_world_new(nullptr, &world) == FORMIC_OK &&
                       formic_world_add(world, program, &bells) == FORMIC_OK &&
                       formic_population_bind_batch(bells, "ring", &ring) == FORMIC_OK &&
                       formic_population_spawn(bells, nullptr, 0, nullptr) == FORMIC_OK;
    if (!ready) return 1;
    if (formic_world_tick(world, 1) != FORMIC_FAULTED) return 2;
    if (std::strstr(formic_error_message(), "cracked") == nullptr) return 3;
    if (formic_world_tick(world, 1) != FORMIC_OK) return 4;
    return formic_world_destroy(world) == FORMIC_OK && formic_program_destroy(program) == FORMIC_OK ? 0 : 5;
}
