"""Compile each subkernel once, with the kernel that calls it. Without this the first run takes twice as long.

Numba optimises each function together with all that it calls, and makes machine code of it, even if only other compiled
functions call it. A subkernel five calls deep is then done six times. Here it stays plain LLVM code until a kernel
links it in. This uses private parts of Numba, which is why `pyproject.toml` bounds its version.
"""

import gc
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_UNUSED_PASSES = {
    "annotate_types",
    "dead_branch_prune",
    "find_literally",
    "inline_closure_likes",
    "inline_overloads",
    "ir_legalization",
    "literal_unroll",
    "LiteralPropagation",
    "make_function_op_code_to_jit_function",
    "nopython_rewrites",
    "rewrite_semantic_constants",
    "with_lifting",
}
"""These serve closures, array expressions, counted references and other things that no kernel has."""


class _KernelLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout  # optimising the linked module does the rest

    def _optimize_final_module(self) -> None:
        """Once, where Numba first optimises to prune reference counts."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def add_linking_library(self, library: Any) -> None:
        for needed in (library, *getattr(library, "callees", ())):
            super().add_linking_library(needed)


class _SubkernelLibrary(_KernelLibrary):
    callees: tuple[Any, ...] = ()
    _final_module: Any

    def finalize(self) -> None:
        self.callees = tuple(dict.fromkeys(self._linking_libraries))
        self._code = self._final_module
        for function in self._code.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        # Numba goes on to store the function's environment in a global, so that much has to be real.
        environments = [
            str(variable) for variable in self._code.global_variables if "NumbaEnv" in variable.name
        ]
        self._final_module = llvm.parse_assembly("\n".join(environments))
        self._final_module.triple, self._final_module.data_layout = self._code.triple, self._code.data_layout
        self._finalize_final_module()

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._code


class KernelCompiler(Compiler):
    library_class: Any = _KernelLibrary

    def define_pipelines(self) -> list[Any]:
        pipelines = super().define_pipelines()
        for pipeline in pipelines:
            pipeline.passes = [entry for entry in pipeline.passes if entry[0].name() not in _UNUSED_PASSES]
            pipeline.finalize()
        return pipelines

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        # Compiling makes millions of objects that all stay alive, and collecting would only walk them.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class SubkernelCompiler(KernelCompiler):
    library_class = _SubkernelLibrary
