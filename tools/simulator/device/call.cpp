// The boundary of a call into the runtime or a library.
#include "simulator/device/call.h"

#include <unistd.h>

#include <cstdio>

#include "simulator/device/copies.h"
#include "simulator/device/device.h"
#include "simulator/device/status_use.h"
#include "simulator/support/unsupported.h"

namespace cuclinic::sim {
namespace {

template <typename Body>
Error status_of(Body body) {
    try {
        body();
        return Error::none;
    } catch (const Refusal& refusal) {
        return refusal.error;
    }
}

}  // namespace

void stop_unsupported(std::string_view feature) {
    constexpr int cannot_judge = 2;
    inside_simulator = true;
    std::fflush(stdout);
    Device::instance().reporter.unsupported(feature);
    _exit(cannot_judge);
}

void stop_on_exception() {
    inside_simulator = true;
    try {
        throw;
    } catch (const Unsupported& unsupported) {
        stop_unsupported(unsupported.what());
    } catch (const Refusal& refusal) {
        stop_unsupported(std::string("a program that starts with ") + error_name(refusal.error));
    } catch (const std::bad_alloc&) {
        stop_unsupported("a program that needs more memory than the limit allows");
    } catch (const std::exception& error) {
        stop_unsupported(std::string("this program (the simulator failed: ") + error.what() + ")");
    } catch (...) {
        stop_unsupported("an exception that leaves a host function");
    }
}

Call::Call(const char* call_name, const Stack* known_stack)
    : device(Device::instance()),
      name(call_name),
      was_inside_(std::exchange(inside_simulator, true)) {
    stack = known_stack != nullptr ? known_stack : Stack::capture();
    device.mutex.lock();
    ++HostAccess::epoch;
    device.count_call(*this);
    device.timers.called(name);
    must_fail_ = device.must_fail(name);
}

Call::~Call() {
    if (!failed_) {
        device.failures.succeeded(name, stake_of(name));
    }
    default_stream_is_per_thread = false;
    device.mutex.unlock();
    inside_simulator = was_inside_;
}

Error Call::sticky_error() const {
    return device.sticky;
}

Stream& Call::stream(StreamHandle handle) {
    constexpr std::uintptr_t legacy = 1;
    constexpr std::uintptr_t per_thread = 2;
    const auto number = reinterpret_cast<std::uintptr_t>(handle);
    if (number == per_thread || (number == 0 && default_stream_is_per_thread)) {
        return device.queue.thread_stream();
    }
    if (number <= legacy) {
        return device.queue.legacy_stream();
    }
    if (!use_handle(handle, "stream")) {
        throw Refusal{device.handles.died_in_reset(handle) ? Error::context_destroyed
                                                           : Error::invalid_handle};
    }
    return *static_cast<Stream*>(const_cast<void*>(handle));
}

Operation Call::operation(OperationKind kind) const {
    Operation operation;
    operation.kind = kind;
    operation.name = context.empty() ? name : context;
    operation.stack = stack;
    return operation;
}

void Call::finish_waiting(bool shows_output) {
    if (shows_output) {
        device.flush_output();
    }
    if (device.sticky != Error::none) {
        throw Refusal{device.sticky};
    }
}

Error Call::enqueue(StreamHandle handle, std::function<void(Work&)> work) {
    if (device.sticky != Error::none) {
        return device.sticky;
    }
    Operation routine = operation(OperationKind::computation);
    routine.run = [&device = device, work = std::move(work)](Operation& self) {
        Work access(device, self);
        work(access);
    };
    return status_of([&] { device.add_computation(stream(handle), std::move(routine)); });
}

Error Call::wait(StreamHandle handle) {
    return status_of([&] {
        device.queue.wait(device.queue.mark(stream(handle)));
        finish_waiting();
    });
}

void Call::wait_for_device() {
    device.wait_and_flush();
}

bool Call::reaches(const Region& host_region, bool writes) {
    auto finding = host_region.empty() ? std::nullopt : device.host.fault(host_region, writes);
    if (finding) {
        if (host_region.name != nullptr) {
            finding->details.push_back(std::string("the pointer is the argument ") +
                                       host_region.name);
        }
        report(std::move(*finding));
        device.reporter.silence();
    }
    return !finding;
}

bool Call::host_access(const Region& region, bool writes) {
    if (!reaches(region, writes)) {
        return false;
    }
    for (std::uint64_t row = 0; row < region.rows && !region.empty(); ++row) {
        device.host.check(region.first() + row * region.pitch, region.width,
                          writes ? HostUse::write : HostUse::read, stack->returns.front());
    }
    return true;
}

Error Call::copy_to_device(const Region& to, const Region& from, StreamHandle handle, bool async) {
    return status_of(
        [&] { copy_memory(*this, to, from, Direction::host_to_device, stream(handle), async); });
}

Error Call::copy_to_host(const Region& to, const Region& from, StreamHandle handle, bool async) {
    return status_of(
        [&] { copy_memory(*this, to, from, Direction::device_to_host, stream(handle), async); });
}

void Call::open_handle(const void* handle, const char* what) {
    device.handles.open(*this, handle, what, true);
}

bool Call::use_handle(const void* handle, const char* what) {
    return device.handles.use(*this, handle, what, false);
}

bool Call::close_handle(const void* handle, const char* what) {
    return device.handles.use(*this, handle, what, true);
}

void Call::fail(std::string status_name, std::string reason) {
    add_failure(std::move(status_name), "", std::move(reason), nullptr);
}

void Call::fail(const Refusal& refusal) {
    add_failure(error_name(refusal.error), error_text(refusal.error), refusal.reason, refusal.tag);
}

void Call::add_failure(std::string status, std::string text, std::string reason, const char* tag) {
    failed_ = true;
    const bool noticed = returns_status && status_is_read(stack->returns);
    if (device.sticky != Error::none) {
        if (noticed) {
            device.failures.notice(stack, true);
        }
    } else if (!explained_ && (noticed || status != error_name(Error::unloading))) {
        if (must_fail_) {
            reason = "this run made it fail, as any call can";
        }
        device.failures.add({context.empty() ? name : context, stake_of(name), std::move(status),
                             std::move(text), std::move(reason), stack, noticed ? stack : nullptr,
                             tag});
    }
}

void Call::report(Finding finding) {
    explained_ = true;
    finding.place = stack->place();
    finding.context = context.empty() ? name : context;
    if (std::ranges::find(finding.tags, name) == finding.tags.end()) {
        finding.tags.emplace_back(name);
    }
    device.report(std::move(finding));
}

}  // namespace cuclinic::sim
