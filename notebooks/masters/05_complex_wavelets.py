# %% [markdown]
# # 05 · Complex wavelets
#
# A gradient sees edges at one scale, that of a pixel. But a hand is small and a trunk is large. A
# wavelet transform looks at every scale at once, and
# [this paper](https://doi.org/10.1007/978-3-030-30645-8_33) hands the result to a support vector
# machine. It makes two claims that we can test: that more levels are better, and that its *complex*
# wavelet beats two others.
#
# - **You will learn** how a wavelet transform splits and rebuilds a picture, and what a shift does
#   to it.
# - **You need** [lesson 04](04_laplacian_hog.ipynb), and the magnitude and phase of a complex
#   number.
# - **Time:** about 60 minutes.

# %% tags=["parameters"]
DATASET = "studio-gaits"  # or "kth", "casia", "weizmann", or the path of a folder of videos

# %%
import harkit
from harkit.widgets.explorers import wavelet as explore
from harkit.widgets.explorers.choosing import example

clips = harkit.load(DATASET).sample(54)
clip = example(clips[len(clips) // 2 :], "handwaving", "jack", "walk")
explore.subbands(clip)

# %% [markdown]
# Press play. The mosaic holds the person's edges, sorted by direction and by size.
#
# ## 1. Averages and differences
#
# Take a line of pixels in pairs. Keep each pair's mean, the **smooth** part, and half its
# difference, the **detail**. That is Haar's wavelet, the simplest. There are as many numbers as
# before, and nothing is lost, because adding and subtracting the two gives the pair back.

# %%
import numpy as np

line = np.array([2, 2, 2, 8, 8, 8, 8, 8])
smooth, detail = (line[::2] + line[1::2]) / 2, (line[::2] - line[1::2]) / 2
print("smooth: ", smooth, "\ndetail: ", detail)
print("rebuilt:", np.column_stack([smooth + detail, smooth - detail]).ravel())

# %% [markdown]
# The detail is zero except at the edge. Now do the same to the smooth part, and again: each
# **level** finds edges twice as wide as the last. Better wavelets weigh more than two pixels at a
# time. A list of weights, or **taps**, is a **filter**. A *low-pass* filter $h$ turns the line $x$
# into the smooth part $s$, and a *high-pass* $g$ into the detail $d$. Each still keeps only every
# second output:
#
# $$s[k] = \sum_n h[n]\, x[2k - n] \qquad d[k] = \sum_n g[n]\, x[2k - n]$$
#
# Keeping every second output has a price. Move our edge by one pixel, so that it falls *between*
# two pairs.

# %%
moved = np.array([2, 2, 2, 2, 8, 8, 8, 8])
print("detail:", (moved[::2] - moved[1::2]) / 2)

# %% [markdown]
# The edge has vanished from this level. For recognition that is bad, since a person is never in
# exactly the same place twice. The paper chooses its wavelet to cure this.
#
# ## 2. A complex filter
#
# Daubechies asked for short filters that lose nothing, and whose detail is zero on any polynomial
# up to degree $J$. Her conditions come down to a recipe, which you need not derive. Find the roots
# $y$ of the polynomial on the left, and put some of them into the one on the right:
#
# $$\sum_{k=0}^{J} \binom{J + k}{k} y^k = 0 \qquad
# H(z) \propto (1 + z)^{J + 1} \prod_{\text{chosen } y} \big(z^2 + (4y - 2)z + 1\big)$$
#
# The coefficients of $H$ are the taps of $h$. The roots come in conjugate pairs, and choosing one
# from each pair, as Lina and Mayrand did, gives a filter that is complex and **symmetric**. Apart
# from Haar's, no real filter of this kind is symmetric. This is the *Daubechies complex wavelet
# transform*, DCxWT.

# %%
from harkit.vision.filter_banks import complex_bank, complex_daubechies
from harkit.widgets.source import source

source(complex_daubechies)

# %%
import pywt

from harkit.plots.style import subplots

h = complex_daubechies(10)
taps = {"Real Daubechies": pywt.Wavelet("db5").rec_lo, "Complex: real part": h.real}
taps["Complex: imaginary part"] = h.imag
figure, row = subplots(1, 3, size=(9, 2.4), sharey=True)
for axes, (title, values) in zip(row, taps.items(), strict=True):
    axes.stem(values, basefmt="grey")
    axes.set(title=title, xlabel="Tap n")
row[0].set_ylabel("h[n]")
figure

# %% [markdown]
# One level of the transform is a matrix $W$, whose rows are copies of $h$ and then of $g$, each two
# places on from the last. It is *unitary*: its conjugate transpose $W^*$ undoes it, so it keeps
# both the signal and its **energy**, the sum of squared magnitudes. Below, orange is positive and
# blue negative.

# %%
from harkit.plots.style import pictures

W = complex_bank(16, level=1, length=6)
pictures({"W, real part": W.real, "W, imaginary part": W.imag, "W* W": (W.conj().T @ W).real})

# %% [markdown]
# ## 3. Subbands of a picture
#
# Filter the columns and then the rows, $W I W^\top$, and the picture falls into four **subbands**,
# or bands. Each is named by its filter along $x$ and then along $y$: L for low-pass and H for
# high-pass. LL is smooth both ways, and goes on to the next level. LH, HL and HH hold the detail.
# Their values are called **coefficients**.

# %%
from harkit.vision.wavelets import inverse, transform

picture = clip.grey[clip.length // 2, :32, :32].astype(float)
pyramid = transform(picture, levels=3)
print("bands, height, width:", [bands.shape for bands in pyramid.details])
print("rebuilt to within 1e-10:", abs(inverse(pyramid) - picture).max() < 1e-10)

# %% [markdown]
# The explorer also has the paper's two rivals. One is the ordinary **real** transform. The other is
# Kingsbury's **dual tree**, which runs two real transforms half a sample apart and takes them as
# real and imaginary parts. It stores four numbers for every pixel.

# %%
explore.subbands(clips, clip=clip, levels=3)

# %% [markdown]
# **Try it**
#
# 1. Which band shows the legs, and which shows arms held out sideways?
# 2. Compare the real part, the imaginary part and the magnitude. Which flickers least as it plays?
# 3. Show the phase. Where is it orderly? What becomes of it with the real wavelet?
# 4. Choose the dual tree, and watch HH in its two mosaics while an arm or a leg slants.
#
# <details><summary>What you should see</summary>
#
# Vertical edges are in HL and horizontal ones in LH. Real and imaginary parts change sign as an
# edge moves, and the magnitude is steadier. Phase is noise wherever the magnitude is small, and a
# real coefficient has only two phases, 0 and π. The dual tree tells the two diagonals apart, which
# the other transforms mix in one band.
#
# </details>
#
# The surest way to learn what a band holds is to take it away.

# %%
explore.reconstruction(clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. Switch off level 1, which is three quarters of the coefficients. Can you still name the action?
# 2. Switch off only LL, as the paper does. What has gone?
# 3. Switch off only the phase, which our descriptor discards. What does phase record?
#
# <details><summary>What you should see</summary>
#
# The finest level is mostly sharpness and noise. Without LL the outlines stay and the broad shading
# goes. Without phase the edges break into ripples in about the right places: the magnitude says how
# much edge is near, and the phase says exactly where, and which side is brighter.
#
# </details>
#
# ## 4. Does it survive a shift?
#
# The paper's reason for DCxWT is that it is approximately *shift-invariant*. If so, the energy of a
# band should stay steady while the picture slides. Drag *Shift* to slide one still picture.

# %%
explore.shifting(clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. After how many pixels do the curves repeat? Try other levels.
# 2. Which curve is flat? Does a longer filter flatten the others?
#
# <details><summary>What you should see</summary>
#
# Level $\ell$ keeps one position in $2^\ell$, so that is the period. Only the dual tree is nearly
# flat. DCxWT swings widely, just as the real one does, and length helps little. Its real and
# imaginary parts are both centred on the same spot, so neither covers the other's blind places. The
# dual tree's are a half step apart on purpose, and you will try such a pair of filters in the
# assignment. Symmetry does buy something: the complex band stays where the person is, while the
# lopsided real filter drags its band aside.
#
# </details>
#
# ## 5. From coefficients to a label
#
# The paper makes each frame grey and 256 pixels square, and uses the detail bands of several
# levels. That is some 65,000 complex numbers a frame. It does not say what is done with them, how
# many levels it uses, or how long its filter is. We take every fifth frame, five levels and six
# taps, and average the magnitudes over 4 by 4 blocks of each band.

# %%
from harkit.methods.wavelet import band_magnitudes

source(band_magnitudes)

# %% [markdown]
# An SVM with a Gaussian kernel, the similarity of lesson 04, scores each frame. A clip goes to the
# action with the best total.

# %%
paper = harkit.method("wavelet", "paper")
result = harkit.evaluate(paper, clips)
result

# %% [markdown]
# The paper reports four measures. Precision and recall are averaged over the $C$ actions, and its
# F-score is the harmonic mean of those two averages. Its "accuracy" asks of each action in turn
# *this one, or not?*, and averages the answers:
#
# $$\frac{1}{C} \sum_{c=1}^{C} \frac{TP_c + TN_c}{TP_c + FN_c + FP_c + TN_c}$$
#
# Here $TP_c$ and $TN_c$ count the true answers, yes (positive) and no (negative), and $FP_c$ and
# $FN_c$ the false ones. Set our result beside one that guesses at random.

# %%
import pandas as pd

from harkit.evaluation.metrics import four_measures

guessing = pd.DataFrame(1, index=clips.labels, columns=clips.labels)
matrices = {"the paper's method": result.confusion, "guessing": guessing}
pd.DataFrame({name: four_measures(matrix) for name, matrix in matrices.items()}).round(2)

# %% [markdown]
# Calling a walk a run is wrong for two actions and *right* for all the others, since it is indeed
# not boxing. So this measure rises with the number of actions, and must never be compared with an
# ordinary accuracy. We call it the one-against-rest accuracy.

# %%
from harkit.widgets.trainer import Trainer

Trainer(clips, paper)

# %% [markdown]
# **Try it**
#
# 1. Train with one level, and then with five. Do the intervals overlap?
# 2. Choose the protocol `frame`, which shuffles all the frames before it splits them. What might
#    the SVM be recognising now?
#
# <details><summary>What you should see</summary>
#
# On the studio the two scores are almost the same. With frames shuffled the score leaps, because
# the SVM has only to recognise the clip that a frame came from, and the scene will do for that.
#
# </details>
#
# ## 6. The paper's claims on real video
#
# Our copy of the paper lacks its tables, so we quote none of its figures. It used KTH and five
# actions of CASIA. These stored results are from a small part of CASIA, and from Weizmann, with no
# actor on both sides. The shading shows 95% intervals.

# %%
from harkit.plots.claims import depth_and_wavelet

depth_and_wavelet()

# %% [markdown]
# **Deeper is better, up to a point.** On whole frames every wavelet gains from the first few
# levels, and little after that. The intervals are wide, but all six lines of the `paper` preset end
# higher than they start. In a box that follows the motion, one level already does as well as
# five.
#
# **The complex wavelet does not win.** The three lines cross, and lie well inside each other's
# intervals. Section 4 suggested as much: its advantage was to be shift invariance, which it hardly
# has. With so few clips a small advantage could hide, so the fair verdict is *not supported here*.
#
# The paper does not say how it split CASIA. The first two lines below show how much that matters.

# %%
from harkit.evaluation import stored
from harkit.plots.tables import by_data

table = stored.table("wavelet")
by_data(table[~table.Experiment.str.contains("to level")])

# %% [markdown]
# The method is the same in both. With frames shuffled, each test frame has near-copies in training,
# and the SVM need only recognise the video. The lines for `improved` on CASIA and UT-Interaction
# were measured after every setting was fixed.
#
# ## 7. From `paper` to `improved`
#
# The complex transform and the SVM stay. As in lesson 04, they are given a box that follows the
# motion in place of the whole scene. We chose the changes by their scores on Weizmann and the
# studio, so the bars are *development* scores.

# %%
from harkit.plots.results import ladder

ladder("wavelet")

# %% [markdown]
# Nearly all the gain comes from where the method looks, and at what. The later changes differ by
# too few clips to mean anything. We kept the pooling of several pictures into one row because it
# did better on small pictures and between the studio and Weizmann, and makes rows more reliable.
#
# The last bar has no wavelet at all, only the block means of the same pictures, and it scores as
# well. On these clips we cannot show that the transform earns its keep. Here is each action's
# recall on CASIA, and then `improved` on this lesson's clips.

# %%
stored.recalls(["wavelet"], "casia")

# %%
harkit.show(harkit.evaluate(harkit.method("wavelet"), clips))

# %% [markdown]
# ## Quiz
#
# **1.** How many detail coefficients has a picture of 256 by 256 at level 1? And at level 5?
#
# <details><summary>Answer</summary>
#
# Three bands of 128 by 128, which is 49,152. At level 5 the bands are 8 by 8, so there are 192.
#
# </details>
#
# **2.** A person walks to half the distance from the camera. Where does the energy that was at
# level 2 go?
#
# <details><summary>Answer</summary>
#
# To level 3, since everything is twice as large. That is why `improved` scales its box to the
# person before it transforms it.
#
# </details>
#
# **3.** A method gets *every* clip wrong, among ten actions. What is its one-against-rest accuracy?
#
# <details><summary>Answer</summary>
#
# 80%. Each mistake spoils two of the ten questions.
#
# </details>
#
# **4.** DCxWT keeps the total energy exactly, wherever the picture is. How can a band's energy
# swing?
#
# <details><summary>Answer</summary>
#
# Energy moves between the levels, as it did when our toy edge fell between two pairs.
#
# </details>
#
# ## What to remember
#
# - A wavelet transform splits a picture into detail by scale and direction, and loses nothing.
# - Magnitude says how much edge is near, and phase says exactly where.
# - Subsampling makes a band depend on position. Complex numbers alone do not cure that.
# - Test a claim with intervals before you build on it.
# - Read the formula behind any "accuracy", and ask what guessing would score.
#
# **Practise:** [assignment 05](assignments/05_complex_wavelets.ipynb) ·
# **Next:** [06 · Comparing methods fairly](06_compare.ipynb)
