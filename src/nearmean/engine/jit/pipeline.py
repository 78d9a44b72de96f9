"""Numba's pipeline, cut to what kernels need, which more than halves the wait on a first run.

Numba optimises every function and makes machine code of it, and then does both again inside each caller.
Here a helper stays plain IR until a kernel takes it in, and LLVM runs once.
"""

from typing import Any

from llvmlite import binding
from numba.core import cgutils, ir, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower

from nearmean.engine.jit.extremes import InlineExtremes
from nearmean.engine.jit.records import mark_constant


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        self._final_module.link_in(binding.parse_assembly(cgutils.normalize_ir_text(str(module))))

    def finalize(self) -> None:
        own = {function.name for function in self._final_module.functions if not function.is_declaration}
        for library in _needed_by(self, {}):
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        for function in self._final_module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)
        self._finalize_final_module()


class _HelperLibrary(_KernelLibrary):
    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        return self._final_module


def _needed_by(library: _KernelLibrary, found: dict[Any, None]) -> dict[Any, None]:
    """Numba's own libraries hold all that they need."""
    for needed in library._linking_libraries:
        if needed not in found:
            found[needed] = None
            if isinstance(needed, _HelperLibrary):
                _needed_by(needed, found)
    return found


class _Lower(Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        mark_constant(self.context, self.call_conv.get_arguments(self.function))
        if "alwaysinline" not in self.function.attributes:
            self.function.attributes.add("noinline")

    def lower_inst(self, instruction: Any) -> None:
        if not isinstance(instruction, ir.Del):  # nothing is reference counted
            super().lower_inst(instruction)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "nearmean_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> Any:
        is_helper = state.flags.no_compile = state.flags.no_cpython_wrapper
        kind = _HelperLibrary if is_helper else _KernelLibrary
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        super().run_pass(state)
        if is_helper:  # callers look a function up by its entry point, so any object of its own will do
            state.cr = state.cr._replace(cfunc=lambda: None)
            state.targetctx.insert_user_function(state.cr.cfunc, state.cr.fndesc, [state.library])
        return True


class LeanCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = PassManager("nearmean")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            InlineExtremes,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]
