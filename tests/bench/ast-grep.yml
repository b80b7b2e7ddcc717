# What a user of ast-grep might write for the same job: a copy whose source spells a store.
id: copy-py
language: python
rule:
  any:
    - pattern: shutil.copy($A, $$$)
    - pattern: shutil.copy2($A, $$$)
    - pattern: shutil.copyfile($A, $$$)
constraints:
  A: {regex: 'auth\.json|credentials\.json|oauth_creds'}
---
id: copy-js
language: javascript
rule:
  any:
    - pattern: $M.copyFileSync($A, $$$)
    - pattern: copyFileSync($A, $$$)
    - pattern: $M.copyFile($A, $$$)
constraints:
  A: {regex: 'auth\.json|credentials\.json|oauth_creds'}
---
id: copy-ts
language: typescript
rule:
  any:
    - pattern: $M.copyFileSync($A, $$$)
    - pattern: copyFileSync($A, $$$)
    - pattern: $M.copyFile($A, $$$)
constraints:
  A: {regex: 'auth\.json|credentials\.json|oauth_creds'}
---
id: copy-rs
language: rust
rule:
  any:
    - pattern: fs::copy($A, $$$)
    - pattern: std::fs::copy($A, $$$)
constraints:
  A: {regex: 'auth\.json|credentials\.json|oauth_creds'}
---
id: copy-sh
language: bash
rule:
  any:
    - pattern: cp $A $B
constraints:
  A: {regex: 'auth\.json|credentials\.json|oauth_creds'}
---
id: copy-go
language: go
rule:
  kind: call_expression
  regex: '^\w*[cC]opy\w*\(.*(auth\.json|credentials\.json|oauth_creds)'
