"""An answer in the style of a large model, cut into pieces about the size of its tokens."""

import re

TEXT = r"""### Step 1: Decode the symbols

Using the **correspondence table**, each word stands for *one* glyph:

| symbol | glyph | place |
| --- | --- | --- |
| what | 3 | ten thousands |
| is | 4 | thousands |
| the | 8 | hundreds |
| capital | 2 | tens |

- \( \text{of} \rightarrow 5 \) ends the **first operand**
- `France` is the operator \( + \)
- the rest gives the **second operand**

### Step 2: Add, column by column

1. Units: \( 5 + 1 = 6 \)
2. Tens: \( 2 + 7 = 9 \), with *no carry*
3. Hundreds: \( 8 + 0 = 8 \)

\[
\begin{aligned}
4 + 6 &= 10 \\
3 + 1 &= 4
\end{aligned}
\]

So the work is done, and the digits can be **written back** in the new symbols.

"""
TOKENS = re.findall(r"\s?[A-Za-z]+|\s?\d|\s?[^\w\s]{1,2}|\s+", TEXT)
