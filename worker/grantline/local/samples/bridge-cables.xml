<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article">
  <front>
    <article-meta>
      <article-id pub-id-type="doi">10.5555/sample.5</article-id>
      <title-group><article-title>A made-up model of fatigue in bridge cables</article-title></title-group>
      <contrib-group>
        <contrib contrib-type="author"><name><surname>Example</surname><given-names>Ines</given-names></name></contrib>
        <contrib contrib-type="author"><name><surname>Sample</surname><given-names>Karl</given-names></name></contrib>
      </contrib-group>
      <abstract><p>This sample article, its authors and its awards are invented.</p></abstract>
    </article-meta>
  </front>
  <body>
    <sec><title>Results</title><p>Cracks began where the wires crossed.</p></sec>
  </body>
  <back>
    <ack>
      <title>Acknowledgments</title>
      <p>This work was funded under grant number BC-2020-7731. We thank the workshop for building the test rig.</p>
    </ack>
  </back>
</article>
