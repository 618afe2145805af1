#ifndef AH_ATTRIBUTES_TD
#define AH_ATTRIBUTES_TD

include "ah/Dialect/AH/AHDialect.td"
include "mlir/IR/AttrTypeBase.td"

class AH_Attr<string name, string attrMnemonic> : AttrDef<AH_Dialect, name> {
  let mnemonic = attrMnemonic;
}

// A name that is written without quotes.
def AH_Keyword : StringRefParameter<"a bare name"> {
  let parser = "::ah::parseKeyword($_parser)";
  let printer = "$_printer << $_self";
}

def AH_TargetAttr : AH_Attr<"Target", "target"> {
  let summary = "The device to compile for";
  let description = [{
    ```mlir
    module attributes {ah.target = #ah.target<h100>} { ... }
    ```
  }];
  let parameters = (ins AH_Keyword:$targetName);
  let assemblyFormat = "`<` $targetName `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    const Target &getTarget() const;
  }];
}

def AH_KernelAttr : AH_Attr<"Kernel", "kernel"> {
  let summary = "The kernel that was chosen for a contraction";
  let description = [{
    Holds the choice under the name that logs, models and the `force` option use. Shared memory,
    threads and the grid are derived from it when the kernel is generated.

    ```mlir
    #ah.kernel<stream_m8_n32_w8_s4>
    ```
  }];
  let parameters = (ins AH_Keyword:$configName);
  let assemblyFormat = "`<` $configName `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    KernelConfig getConfig() const;
  }];
}

#endif
